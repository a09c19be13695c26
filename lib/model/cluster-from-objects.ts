import type { ClusterState, KindTable, LiveObject } from "./cluster";
import { KIND } from "./kinds";
import { HOME_CLUSTER, kindKeyOf, type KindKey } from "./ref";

/**
 * The state that a `kubectl get` dump stands for. A kind with at least one object counts as fully listed in the
 * namespaces that appear anywhere in the dump; all else is unknown.
 */
export function clusterFromObjects(objects: readonly LiveObject[], at: number, id = HOME_CLUSTER): ClusterState {
  const namespaces = new Set<string>();
  const buckets = new Map<KindKey, Map<string, Map<string, LiveObject>>>();
  for (const object of objects) {
    const key = kindKeyOf(object);
    const { namespace = "", name } = object.metadata;
    if (namespace) namespaces.add(namespace);
    if (key === KIND.namespace) namespaces.add(name);
    const table = buckets.get(key) ?? new Map<string, Map<string, LiveObject>>();
    buckets.set(key, table.set(namespace, (table.get(namespace) ?? new Map<string, LiveObject>()).set(name, object)));
  }
  const listed = [...namespaces].sort();
  const kinds = new Map<KindKey, KindTable>();
  for (const [key, table] of buckets) {
    const coverage = { state: "listed", since: at, namespaces: table.has("") ? undefined : listed } as const;
    kinds.set(key, { coverage, namespaces: table });
  }
  return { id, connection: { state: "recorded", since: at }, kinds, structure: {} };
}
