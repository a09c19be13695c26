import { compareText, groupBy } from "@/lib/base/collections";
import { WEBHOOK_KINDS } from "@/lib/model/kinds";
import type { HealthCheckUse, ResourceHealth, UnitPlan } from "@/lib/model/report";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { byContent, type Cell } from "../status/cells";
import { observe } from "../status/observation";
import { unitActual } from "../status/unit-actual";

const isWritten = ({ inferred, implicit }: Resource) => !inferred && !implicit;

const unitPlan = byContent<Unit, UnitPlan>(({ ref, waves, leftOut }) => ({
  ref,
  ...(leftOut && { leftOut }),
  waves: waves
    .map(({ phase, wave, resources }) => ({
      phase,
      wave,
      resources: resources.filter(isWritten).map(({ ref }) => ref),
    }))
    .filter(({ resources }) => resources.length > 0),
}));

export const plan: Cell<undefined, UnitPlan[]> = (_, tracker) =>
  tracker.structure.units.map((unit) => tracker.read(unitPlan, unit));

export const resourceHealth: Cell<undefined, ResourceHealth[]> = (_, tracker) =>
  (tracker.estate.clusters.size > 0 ? tracker.structure.units : []).flatMap((unit) =>
    [...tracker.read(observe, unit).resources]
      .filter(([resource]) => isWritten(resource))
      .map(([{ ref, child }, { believed, actual }]) => ({
        ref,
        unit: unit.ref,
        believed: believed.health,
        actual: (child ? tracker.read(unitActual, child).actual : actual).state,
      })),
  );

/** A unit's resources of one kind that get the same check. */
interface CheckedKind {
  key: string;
  first: Resource;
  count: number;
  /** Some of them hold a later wave back. */
  isGate: boolean;
}

const checkedKindsIn: Cell<Unit, CheckedKind[]> = (unit) => {
  const lastStep = unit.waves.findLast(({ onlyOnFailure }) => !onlyOnFailure)?.step ?? 0;
  const keyOf = ({ kind, check }: Resource) => `${unit.controller} ${kind} ${check.label}`;
  return [...groupBy(resourcesOf(unit).filter(isWritten), keyOf)].map(([key, group]) => ({
    key,
    first: group[0],
    count: group.length,
    isGate: group.some(({ wave }) => wave.step < lastStep),
  }));
};

export const healthChecks: Cell<undefined, HealthCheckUse[]> = (_, tracker) => {
  const checked = tracker.structure.units.flatMap((unit) => tracker.read(checkedKindsIn, unit));
  return [...groupBy(checked, ({ key }) => key)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, group]) => {
      const { unit, kind, check, child } = group[0].first;
      return {
        controller: unit.controller,
        kind,
        check,
        resources: group.reduce((sum, { count }) => sum + count, 0),
        gates: group.filter(({ isGate }) => isGate).map(({ first }) => first.unit.id),
        existenceSuffices: !child && (existenceSuffices(kind) || WEBHOOK_KINDS.includes(kind)),
      };
    });
};
