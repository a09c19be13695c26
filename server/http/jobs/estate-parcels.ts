/** Copying a large estate to another thread at once would hold up the engine, so it goes in small parcels. */
import type { ClusterState, KindTable, LiveObject } from "@/lib/model/cluster";
import type { KindKey } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { PlainEstate } from "@/server/engine/load-estates";

const OBJECTS_IN_A_PARCEL = 250;

type Item = { unit: RenderedUnit } | { cluster: string; kind: KindKey; namespace: string; object: LiveObject };

export type Parcel = Item[];

/** The estate without its rendered units and live objects. */
export function outlineOf({ now, rendering, clusters, config, seen }: PlainEstate): PlainEstate {
  const emptied = (cluster: ClusterState): ClusterState => {
    const tables = [...cluster.kinds].map(([kind, { coverage }]): [KindKey, KindTable] => [
      kind,
      { coverage, namespaces: new Map() },
    ]);
    return { ...cluster, kinds: new Map(tables), structure: {} };
  };
  const outlines = new Map([...clusters].map(([id, cluster]) => [id, emptied(cluster)]));
  return { now, config, seen, rendering: rendering && { ...rendering, units: [] }, clusters: outlines };
}

function* itemsOf({ rendering, clusters }: PlainEstate): Generator<Item> {
  for (const unit of rendering?.units ?? []) yield { unit };
  for (const [cluster, { kinds }] of clusters)
    for (const [kind, { namespaces }] of kinds)
      for (const [namespace, bucket] of namespaces)
        for (const object of bucket.values()) yield { cluster, kind, namespace, object };
}

/** All that the outline leaves out. */
export function* parcelsOf(estate: PlainEstate): Generator<Parcel> {
  let [parcel, objects]: [Parcel, number] = [[], 0];
  for (const item of itemsOf(estate)) {
    parcel.push(item);
    objects += 1 + ("unit" in item ? item.unit.manifests.length : 0);
    if (objects < OBJECTS_IN_A_PARCEL) continue;
    yield parcel;
    [parcel, objects] = [[], 0];
  }
  yield parcel;
}

/** Fills in the receiver's own copy of an outline. */
export function unpackInto({ rendering, clusters }: PlainEstate, parcel: Parcel): void {
  for (const item of parcel) {
    if ("unit" in item) {
      rendering?.units.push(item.unit);
      continue;
    }
    const { cluster, kind, namespace, object } = item;
    const buckets = clusters.get(cluster)?.kinds.get(kind)?.namespaces as Map<string, Map<string, LiveObject>>;
    buckets.set(namespace, (buckets.get(namespace) ?? new Map<string, LiveObject>()).set(object.metadata.name, object));
  }
}
