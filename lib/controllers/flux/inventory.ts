import type { ClusterState } from "@/lib/model/cluster";
import type { UnitMark } from "@/lib/model/controller";
import { addTo, once } from "@/lib/base/collections";
import { fieldsAt, itemsAt, textAt, versionOf, type KubeObject } from "@/lib/model/kube";
import { makeRef, refOf, type Ref } from "@/lib/model/ref";

export interface InventoryEntry {
  ref: Ref;
  version: string;
}

/** An inventory id is `<namespace>_<name>_<group>_<Kind>`. In a name, `__` stands for `:`. */
function parseId(id: string, cluster: string): Ref | undefined {
  const [namespace, ...rest] = id.split("_");
  const kind = rest.pop();
  const group = rest.pop();
  const name = rest.join("_").replaceAll("__", ":");
  return kind && group !== undefined && name ? makeRef(group, kind, namespace, name, cluster) : undefined;
}

/** A unit has no inventory until it has applied everything once. */
export function inventoryOf(unit: KubeObject, destination: string): InventoryEntry[] | undefined {
  if (!fieldsAt(unit, "status", "inventory")) return undefined;
  return itemsAt(unit, "status", "inventory", "entries").flatMap((entry) => {
    const ref = parseId(textAt(entry, "id") ?? "", destination);
    return ref ? [{ ref, version: textAt(entry, "v") ?? "" }] : [];
  });
}

const OWNER_LABELS = [
  ["Kustomization", "kustomize.toolkit.fluxcd.io"],
  ["HelmRelease", "helm.toolkit.fluxcd.io"],
  ["ResourceSet", "resourceset.fluxcd.controlplane.io"],
] as const;

export function ownersOf({ kind, metadata }: KubeObject): UnitMark[] {
  // What a controller derives from an applied object, such as a Service's endpoints, inherits its labels.
  if (!metadata.labels || metadata.ownerReferences?.length || kind === "Endpoints" || kind === "Pod") return [];
  return OWNER_LABELS.flatMap(([owner, prefix]) => {
    const name = metadata.labels?.[`${prefix}/name`];
    return name ? [{ kind: owner, namespace: metadata.labels?.[`${prefix}/namespace`], name }] : [];
  });
}

/** Finds a unit's objects by the owner labels that Flux adds, for units that keep no inventory. */
export function labelledObjects(clusters: ReadonlyMap<string, ClusterState>) {
  const index = once(() => {
    const owned = new Map<string, InventoryEntry[]>();
    for (const cluster of clusters.values())
      for (const table of cluster.kinds.values())
        for (const bucket of table.namespaces.values())
          for (const object of bucket.values())
            for (const owner of ownersOf(object)) {
              const entry = { ref: refOf(object, cluster.id), version: versionOf(object.apiVersion) };
              addTo(owned, `${owner.kind}/${owner.namespace}/${owner.name}@${cluster.id}`, entry);
            }
    return owned;
  });
  return (unit: Ref, destination: string): InventoryEntry[] =>
    index().get(`${unit.kind}/${unit.namespace}/${unit.name}@${destination}`) ?? [];
}
