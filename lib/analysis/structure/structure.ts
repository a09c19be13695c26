import { compareText, groupBy, once } from "@/lib/base/collections";
import { unitId } from "@/lib/model/ref";
import type { Estate } from "@/lib/model/estate";
import { atOnce, type Steps } from "@/lib/base/steps";
import type { Unit } from "@/lib/model/unit";
import { inferNeeds, type Inference } from "../needs/infer-needs";
import type { Need } from "../needs/need";
import { solve, type Solution } from "../order/solve";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { addInferredResources } from "./infer-resources";
import { linkUnits } from "@/lib/model/unit-tree";

/** Waves, needs and their answers: all that follows from specs and settings, whatever the status. */
export interface Structure extends Omit<Inference, "needs">, Solution {
  /** Parents first. */
  units: readonly Unit[];
  byId: ReadonlyMap<string, Unit>;
  /** The needs that hold up a unit. */
  needsOf(unit: Unit): readonly Need[];
}

/** A need that a unit has as a whole holds up that unit, not the parent that it is a resource of. */
export function consumingUnit({ consumer, moment, type }: Need): Unit {
  return (moment === "start" || type === "wait" ? consumer.child : undefined) ?? consumer.unit;
}

export function* structureInSteps(estate: Estate): Steps<Structure> {
  let translated: Unit[] = [];
  for (const controller of Object.values(CONTROLLERS)) translated = translated.concat(yield* controller.units(estate));
  const tops = new Set(estate.rendering?.units.flatMap(({ ref, parent }) => (parent ? [] : unitId(ref))));
  const units = linkUnits(
    translated.sort((a, b) => compareText(a.id, b.id)),
    tops,
  );
  units.forEach(addInferredResources);
  const inference = yield* inferNeeds(units, estate);
  const solution = yield* solve(units, inference.needs);
  const byUnit = once(() => groupBy(solution.needs, consumingUnit));
  return {
    ...inference,
    ...solution,
    units,
    byId: new Map(units.map((unit) => [unit.id, unit])),
    needsOf: (unit) => byUnit().get(unit) ?? [],
  };
}

export const buildStructure = (estate: Estate): Structure => atOnce(structureInSteps(estate));
