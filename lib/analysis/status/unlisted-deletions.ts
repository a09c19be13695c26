import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { deletedAt } from "@/lib/kube/readiness/deletion";
import type { UnitMark } from "@/lib/model/controller";
import { KIND } from "@/lib/model/kinds";
import { refKey, refOf, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Unit } from "@/lib/model/unit";
import { byContent, tracked, type Cell } from "./cells";

/** These change all the time, and are made by other objects and not by a unit. */
const DERIVED: readonly string[] = [KIND.pod, KIND.event, KIND.replicaSet, KIND.endpointSlice];

const ownerKey = ({ kind, namespace, name }: UnitMark, destination: string) =>
  `${kind}/${namespace}/${name}@${destination}`;

const tables = byContent(
  tracked(({ clusters }) =>
    [...clusters].flatMap(([id, { kinds }]) =>
      [...kinds.keys()].filter((kind) => !DERIVED.includes(kind)).map((kind) => `${kind}@${id}`),
    ),
  ),
);

interface Marked {
  ref: Ref;
  owner: string;
}

/** The key is `<kind>@<cluster>`, so that a change has only its own kind searched again. */
const markedAndLeaving = byContent<string, Marked[]>((key, { live }) => {
  const at = key.indexOf("@");
  const cluster = live.cluster(key.slice(at + 1));
  return cluster
    .list(key.slice(0, at))
    .filter((object) => deletedAt(object) !== undefined)
    .flatMap((object) =>
      Object.values(CONTROLLERS)
        .flatMap((controller) => controller.marksOn?.(object) ?? [])
        .map((mark) => ({ ref: refOf(object, cluster.id), owner: ownerKey(mark, cluster.id) })),
    );
});

const leavingByOwner: Cell<undefined, Map<string, Marked[]>> = (_, tracker) =>
  groupBy(
    tracker.read(tables, undefined).flatMap((table) => tracker.read(markedAndLeaving, table)),
    ({ owner }) => owner,
  );

/** The objects on their way out that bear a unit's mark, and that it no longer lists. */
export const unlistedDeletionsOf = byContent<Unit, Ref[]>((unit, tracker) => {
  const marked = tracker.read(leavingByOwner, undefined).get(ownerKey(unit.ref, unit.cluster));
  if (!marked) return [];
  const listed = new Set(resourcesOf(unit).map(({ ref }) => refKey(ref)));
  return marked.map(({ ref }) => ref).filter((ref) => !listed.has(refKey(ref)));
});
