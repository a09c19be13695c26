import { compareText, groupBy } from "@/lib/base/collections";
import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { TranslationCache } from "@/lib/model/controller";
import type { Estate } from "@/lib/model/estate";
import type { Unit } from "@/lib/model/unit";
import { inferNeeds, type Inference } from "../needs/infer-needs";
import type { Need } from "../needs/need";
import { solve, type Solution } from "../order/solve";
import { ChildLinks, linkedCopies } from "./link-units";

/** Waves, needs and their answers: all that follows from specs and settings, whatever the status. */
export interface Structure extends Omit<Inference, "needs">, Solution {
  /** Parents first. */
  units: readonly Unit[];
  byId: ReadonlyMap<string, Unit>;
  /** By id: each unit as its controller gave it this time. A kept unit's own revision and manifests may be older. */
  translations: ReadonlyMap<string, Unit>;
  needsByUnit: ReadonlyMap<Unit, readonly Need[]>;
  /** The needs that hold up a unit. */
  needsOf(unit: Unit): readonly Need[];
  /** Structures in a series share units. Call this before following `child` in any but the latest. */
  restoreLinks(): void;
}

/** A need that a unit has as a whole holds up that unit, not the parent that it is a resource of. */
export function consumingUnit({ consumer, moment, type }: Need): Unit {
  return (moment === "start" || type === "wait" ? consumer.child : undefined) ?? consumer.unit;
}

/** Every controller's units, by id and in that order, not yet linked. */
export function translate(estate: Estate, cache?: TranslationCache): Map<string, Unit> {
  const units = ALL_CONTROLLERS.flatMap((controller) => controller.units(estate, cache));
  return new Map(units.sort((a, b) => compareText(a.id, b.id)).map((unit) => [unit.id, unit]));
}

/** Infers and solves the needs of linked units. */
export function solveUnits(units: readonly Unit[], estate: Estate) {
  const inference = inferNeeds(units, estate);
  const solution = solve(units, inference.needs);
  return { ...inference, ...solution, units, needsByUnit: groupBy(solution.needs, consumingUnit) };
}

export type SolvedUnits = Omit<Structure, "byId" | "translations" | "needsOf" | "restoreLinks">;

export function structureOf(
  solved: SolvedUnits,
  translations: Structure["translations"],
  links: ChildLinks,
): Structure {
  const { units, needsByUnit } = solved;
  return {
    ...solved,
    translations,
    byId: new Map(units.map((unit) => [unit.id, unit])),
    needsOf: (unit) => needsByUnit.get(unit) ?? [],
    restoreLinks: () => links.pointAt(units),
  };
}

export function buildStructure(estate: Estate): Structure {
  const translations = translate(estate);
  const links = new ChildLinks();
  const units = [...linkedCopies([...translations.values()], estate, new Map()).values()];
  links.pointAt(units);
  return structureOf(solveUnits(units, estate), translations, links);
}
