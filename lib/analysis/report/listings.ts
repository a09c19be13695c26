import { compareText, groupBy } from "@/lib/base/collections";
import { WEBHOOK_KINDS } from "@/lib/model/kinds";
import type { HealthCheckUse, ResourceHealth, UnitPlan } from "@/lib/model/report";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import type { Cell } from "../status/cells";
import { observe } from "../status/observation";
import { unitActual } from "../status/unit-actual";

const isWritten = ({ inferred, implicit }: Resource) => !inferred && !implicit;

export const unitPlan: Cell<Unit, UnitPlan> = ({ ref, waves }) => ({
  ref,
  waves: waves
    .map(({ phase, wave, resources }) => ({
      phase,
      wave,
      resources: resources.filter(isWritten).map(({ ref }) => ref),
    }))
    .filter(({ resources }) => resources.length > 0),
});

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

export const healthChecks: Cell<undefined, HealthCheckUse[]> = (_, { structure }) => {
  const resources = structure.units.flatMap(resourcesOf).filter(isWritten);
  const isGate = ({ unit, wave }: Resource) =>
    unit.waves.some(({ step, onlyOnFailure }) => step > wave.step && !onlyOnFailure);
  return [...groupBy(resources, ({ unit, kind, check }) => `${unit.controller} ${kind} ${check.label}`)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, group]) => {
      const [{ unit, kind, check, child }] = group;
      const gates = [...new Set(group.filter(isGate).map((resource) => resource.unit.id))];
      return {
        controller: unit.controller,
        kind,
        check,
        resources: group.length,
        gates,
        existenceSuffices: !child && (existenceSuffices(kind) || WEBHOOK_KINDS.includes(kind)),
      };
    });
};
