import type { ClusterState, LiveObject } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import type { Judge } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, kindKeyOf } from "@/lib/model/ref";
import { changesStructure } from "@/lib/analysis/structure/structure-change";
import { kindOfCrd } from "@/lib/kube/crd";
import { judgeAndRedact } from "@/server/sources/cluster/judge-and-redact";

/** Turns each list of a cluster's objects into its state. As in a watch, what did not change keeps its identity. */
export function scriptedCluster(id: string, since: number, judge: Judge | undefined) {
  let held = new Map<string | undefined, { version?: string; live: LiveObject }>();
  let state: ClusterState | undefined;

  return (objects: KubeObject[]): ClusterState => {
    const before = held;
    held = new Map();
    for (const object of objects) {
      const version = textAt(object, "metadata", "resourceVersion");
      const known = before.get(object.metadata.uid);
      held.set(
        object.metadata.uid,
        known && known.version === version ? known : { version, live: judgeAndRedact(object, judge) },
      );
    }
    const changed = [...new Set([...before.keys(), ...held.keys()])].filter((uid) => before.get(uid) !== held.get(uid));
    if (state && changed.length === 0) return state;

    const admitted = [...held.values()].map(({ live }) => live);
    const kinds = new Map(clusterFromObjects(admitted, since, id).kinds);
    // A dump leaves a kind with no object unknown. The script is the whole cluster, so there it is absent.
    for (const kind of objects.filter((object) => kindKeyOf(object) === KIND.crd).map(kindOfCrd))
      if (!kinds.has(kind)) kinds.set(kind, { coverage: { state: "listed", since }, namespaces: new Map() });
    const isReshaped = changed.some((uid) => changesStructure(before.get(uid)?.live, held.get(uid)?.live));
    const structure = state && !isReshaped ? state.structure : {};
    return (state = {
      id,
      kinds,
      structure,
      origin: id === HOME_CLUSTER ? "prod-eu" : id,
      connection: { state: "live", since },
    });
  };
}
