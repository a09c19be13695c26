import { isKubernetesGroup } from "../catalog/platform";
import { usualPlural } from "../catalog/plural";
import type { Bucket, LiveObject } from "@/lib/model/cluster";
import { byIdentity, groupBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { textAt, valueAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { kindKey, type Ref } from "@/lib/model/ref";

type Kind = Pick<Ref, "group" | "kind">;

/** Groups that usually come from an aggregated API server, for when APIServices cannot be read. */
const USUALLY_AGGREGATED =
  /(^|\.)(openshift\.io|metrics\.k8s\.io|packages\.operators\.coreos\.com|projectcalico\.org)$/;

const kindDefinedBy = (crd: LiveObject) =>
  kindKey({ group: textAt(crd, "spec", "group") ?? "", kind: textAt(crd, "spec", "names", "kind") ?? "" });

const byDefinedKind = byIdentity((crds: Bucket) => groupBy(crds.values(), kindDefinedBy));

export function crdOfKind(kind: Kind, cluster: ClusterReader): LiveObject | undefined {
  // Trying the usual plural first spares the result from depending on every other CRD.
  const likely = cluster.get(KIND.crd, undefined, `${usualPlural(kind.kind)}.${kind.group}`);
  if (likely && kindDefinedBy(likely) === kindKey(kind)) return likely;
  return byDefinedKind(cluster.inNamespace(KIND.crd, "")).get(kindKey(kind))?.[0];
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
