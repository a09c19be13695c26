import type { ClusterState, KindTable, LiveObject } from "./cluster";
import { groupBy } from "@/lib/base/collections";
import { bucketsOf } from "./kind-table";
import { KIND } from "./kinds";
import { HOME_CLUSTER, kindKeyOf, type KindKey } from "./ref";

/**
 * The state that a `kubectl get` dump stands for. A kind with at least one object counts as fully listed in the
 * namespaces that appear anywhere in the dump; all else is unknown.
 */
export function clusterFromObjects(objects: readonly LiveObject[], at: number, id = HOME_CLUSTER): ClusterState {
  const named = objects.map((object) =>
    kindKeyOf(object) === KIND.namespace ? object.metadata.name : object.metadata.namespace,
  );
  const listed = [...new Set(named)].flatMap((namespace) => namespace || []).sort();
  const kinds = new Map<KindKey, KindTable>();
  for (const [kind, ofKind] of groupBy(objects, kindKeyOf)) {
    const namespaces = bucketsOf(ofKind);
    const coverage = { state: "listed", since: at, namespaces: namespaces.has("") ? undefined : listed } as const;
    kinds.set(kind, { coverage, namespaces });
  }
  return { id, connection: { state: "recorded", since: at }, kinds, structure: {} };
}
