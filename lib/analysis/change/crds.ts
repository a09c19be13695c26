import { byIdentity, groupBy } from "@/lib/base/collections";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { kindOfCrd } from "@/lib/kube/crd";
import { KIND } from "@/lib/model/kinds";
import { clusterOf } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import type { Side } from "./sides";

const crdsByKind = byIdentity((side: Side) =>
  groupBy(side.ofKind(KIND.crd), ({ object, ref }) => `${object && kindOfCrd(object)} ${clusterOf(ref)}`),
);

/** The manifest of a custom resource's CRD, unless several units hold one and any may be in force. */
export function crdFor({ kind, ref }: Pick<Resource, "kind" | "ref">, side: Side): Resource | undefined {
  const crds = isKubernetesGroup(ref.group) ? undefined : crdsByKind(side).get(`${kind} ${clusterOf(ref)}`);
  return crds?.length === 1 ? crds[0] : undefined;
}
