import { groupBy, once } from "@/lib/base/collections";
import { dataHeldBy } from "@/lib/kube/catalog/data-kinds";
import { groupOfCrdName } from "@/lib/kube/crd";
import { objectsIn } from "@/lib/model/kind-table";
import { KIND } from "@/lib/model/kinds";
import { textAt, textsAt, type KubeObject } from "@/lib/model/kube";
import type { Clusters } from "@/lib/model/live";
import { clusterOf, kindKey, refOf, type KindKey, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource } from "@/lib/model/unit";
import type { Removal, Revisions } from "./change";

export type Held = Pick<Removal, "ref" | "resource" | "object">;

/** Deleting one of these deletes every object of the kinds that it defines. */
export const DEFINITION_KINDS: readonly KindKey[] = [KIND.crd, KIND.xrd];

export const heldAs = (resource: Resource): Held => ({ ref: resource.ref, resource, object: resource.object });

const placeOf = (ref: Ref, namespace = ref.namespace) => `${clusterOf(ref)} ${namespace}`;

/** Of all that runs in a Namespace or under an owner, only what is lost or can hang is worth a line. */
const matters = ({ ref, object }: Held) =>
  dataHeldBy(kindKey(ref), object) !== undefined || textsAt(object?.metadata, "finalizers").length > 0;

/** Finds what Kubernetes deletes along with a Namespace, a CRD or an owner: in Git, and on the cluster. */
export function heldObjectsFinder({ before, live }: Revisions, clusters: Clusters) {
  const inGit = once(() =>
    before.units
      .flatMap(resourcesOf)
      .filter(({ hook }) => !hook)
      .map(heldAs),
  );
  const running = once(() =>
    [...clusters.values()].flatMap(({ id, kinds }) =>
      [...kinds.values()].flatMap(objectsIn).map((object): Held => ({ ref: refOf(object, id), object })),
    ),
  );
  const byNamespace = once(() => groupBy([...inGit(), ...running().filter(matters)], ({ ref }) => placeOf(ref)));
  const byGroup = once(() => groupBy([...inGit(), ...running()], ({ ref }) => placeOf(ref, ref.group)));
  const byOwner = once(() => {
    // An object with several owners outlives any one of them.
    const owned = running().filter(({ object }) => object?.metadata.ownerReferences?.length === 1);
    return groupBy(owned, ({ object }) => object?.metadata.ownerReferences?.[0]?.uid);
  });

  function ownedBy(owner: KubeObject | undefined, seen = new Set<string>()): Held[] {
    const uid = owner?.metadata.uid;
    if (!uid || seen.has(uid)) return [];
    seen.add(uid);
    return (byOwner().get(uid) ?? []).flatMap((one) => (matters(one) ? one : ownedBy(one.object, seen)));
  }

  return ({ ref, object, resource }: Held): Held[] => {
    if (kindKey(ref) === KIND.namespace) return byNamespace().get(placeOf(ref, ref.name)) ?? [];
    if (!DEFINITION_KINDS.includes(kindKey(ref))) return resource?.child ? [] : ownedBy(live.get(ref));
    const ofGroup = byGroup().get(placeOf(ref, groupOfCrdName(ref.name))) ?? [];
    if (resource?.inferred) return ofGroup;
    const definition = object ?? live.get(ref);
    const kinds = ["names", "claimNames"].map((names) => textAt(definition, "spec", names, "kind"));
    return ofGroup.filter((one) => kinds.includes(one.ref.kind));
  };
}
