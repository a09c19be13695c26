import type { Actual, Believed } from "../model/health";
import { say } from "../model/message";
import { resourcesOf, type Resource, type SyncState, type Unit } from "../model/unit";
import { actualOf, operatorActual } from "../readiness/actual";
import { CONTROLLERS } from "../structure/controllers";
import type { Cell } from "./cells";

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

/** What the cluster says of one unit and of each resource in it. */
export const observe: Cell<Unit, Observation> = (unit, { live, estate, structure }) => {
  const controller = CONTROLLERS[unit.controller];
  const resources = new Map<Resource, Observed>();
  for (const resource of resourcesOf(unit)) {
    const { ref, object, inferred } = resource;
    if (inferred || (object && !object.metadata.name)) resources.set(resource, UNSEEN);
    else {
      const actual = structure.operators.has(resource) ? operatorActual(ref, live) : actualOf(ref, live);
      resources.set(resource, {
        believed: controller.believed(resource, live, estate),
        actual,
        exists: live.get(ref) !== undefined,
      });
    }
  }
  return { sync: controller.syncState(unit, live), resources };
};
