import type { Actual, Believed } from "@/lib/model/health";
import { say } from "@/lib/model/message";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { actualOf, operatorActual } from "@/lib/kube/readiness/actual";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Structure } from "../structure/structure";
import { byContent, type Cell } from "./cells";

export interface Observed {
  believed: Believed;
  /** Of the object alone. For a unit or a stand-in, `actualOfResource` looks further. */
  actual: Actual;
  exists: boolean;
}

export interface Observation {
  sync: SyncState;
  resources: ReadonlyMap<Resource, Observed>;
}

const UNSEEN: Observed = {
  believed: { health: "Unknown", basis: "unknown", check: "not applied yet" },
  actual: { state: "unknown", summary: say`it has no name until it is applied`, evidence: [] },
  exists: false,
};

const observeAnyResource = byContent<Resource, Observed>((resource, { live, estate, structure }) => {
  const { ref, object, inferred, unit } = resource;
  const exists = live.get(ref) !== undefined;
  if ((inferred && !exists) || (object && !object.metadata.name)) return UNSEEN;
  const actual = structure.operators.has(resource) ? operatorActual(ref, live) : actualOf(ref, live);
  return { believed: CONTROLLERS[unit.controller].believed(resource, live, estate), actual, exists };
});

/** Observing follows no link between units, so its results are kept when only the units around a resource change. */
export const observeResource: Cell<Resource, Observed> = Object.assign(observeAnyResource, {
  standInFor: (resource: Resource, { operators }: Structure) =>
    operators.has(resource) ? resource : (resource.origin ?? resource),
});

export const syncOf: Cell<Unit, SyncState> = (unit, { live }) => CONTROLLERS[unit.controller].syncState(unit, live);

/** What the cluster says of one unit and of each resource in it. */
export const observe: Cell<Unit, Observation> = (unit, tracker) => {
  const resources = new Map<Resource, Observed>();
  for (const wave of unit.waves)
    for (const resource of wave.resources) resources.set(resource, tracker.read(observeResource, resource));
  return { sync: tracker.read(syncOf, unit), resources };
};
