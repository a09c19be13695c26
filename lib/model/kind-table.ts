import type { KindTable, LiveObject } from "./cluster";

export function objectsIn(table: KindTable | undefined): LiveObject[] {
  const objects: LiveObject[] = [];
  for (const bucket of table?.namespaces.values() ?? []) for (const object of bucket.values()) objects.push(object);
  return objects;
}

/** Objects of one kind, by namespace and name. */
export function bucketsOf(objects: Iterable<LiveObject>): KindTable["namespaces"] {
  const buckets = new Map<string, Map<string, LiveObject>>();
  for (const object of objects) {
    const { namespace = "", name } = object.metadata;
    buckets.set(namespace, (buckets.get(namespace) ?? new Map<string, LiveObject>()).set(name, object));
  }
  return buckets;
}
