import { isKubernetesGroup } from "@/lib/catalog/platform";
import { usualPlural } from "@/lib/catalog/plural";
import type { LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { textAt, valueAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { kindKey, type Ref } from "@/lib/model/ref";

type Kind = Pick<Ref, "group" | "kind">;

/** Groups that usually come from an aggregated API server, for when APIServices cannot be read. */
const USUALLY_AGGREGATED =
  /(^|\.)(openshift\.io|metrics\.k8s\.io|packages\.operators\.coreos\.com|projectcalico\.org)$/;

export function crdOfKind({ group, kind }: Kind, cluster: ClusterReader): LiveObject | undefined {
  const defines = (crd: LiveObject) =>
    crd.metadata.name.endsWith(group) &&
    textAt(crd, "spec", "names", "kind") === kind &&
    textAt(crd, "spec", "group") === group;
  // Trying the usual plural first spares the result from depending on every other CRD.
  const likely = cluster.get(KIND.crd, undefined, `${usualPlural(kind)}.${group}`);
  return likely && defines(likely) ? likely : cluster.list(KIND.crd, "").find(defines);
}

/** Whether the cluster is known to have no API for a kind. */
export function isUnserved(kind: Kind, cluster: ClusterReader): boolean {
  const coverage = cluster.coverage(kindKey(kind))?.state;
  if (coverage === "not-served") return true;
  if (coverage === "listed" || coverage === "stale") return false;
  if (isKubernetesGroup(kind.group) || !cluster.knows(KIND.crd) || crdOfKind(kind, cluster)) return false;
  if (!cluster.knows(KIND.apiService)) return !USUALLY_AGGREGATED.test(kind.group);
  return !cluster
    .list(KIND.apiService, "")
    .some((service) => textAt(service, "spec", "group") === kind.group && valueAt(service, "spec", "service"));
}
