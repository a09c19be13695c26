import { compareText, groupBy } from "../model/collections";
import { WEBHOOK_KINDS } from "../model/kinds";
import type { HealthCheckUse, Report, ResourceHealth, UnitPlan } from "../model/report";
import { resourcesOf, type Resource, type Unit } from "../model/unit";
import { existenceSuffices } from "../readiness/existence";
import type { Cell } from "../status/cells";
import { observe } from "../status/observation";
import { unitActual } from "../status/unit-actual";
import type { Structure } from "../structure/structure";
import { nodeId } from "./node-id";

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

export const plan: Cell<undefined, UnitPlan[]> = (_, reader) =>
  reader.structure.units.map((unit) => reader.read(unitPlan, unit));

export const resourceHealth: Cell<undefined, ResourceHealth[]> = (_, reader) =>
  (reader.estate.clusters.size > 0 ? reader.structure.units : []).flatMap((unit) =>
    [...reader.read(observe, unit).resources]
      .filter(([resource]) => isWritten(resource))
      .map(([{ ref, child }, { believed, actual }]) => ({
        ref,
        unit: unit.ref,
        believed: believed.health,
        actual: (child ? reader.read(unitActual, child).actual : actual).state,
      })),
  );

export const healthChecks: Cell<undefined, HealthCheckUse[]> = (_, { structure }) => {
  const resources = structure.units.flatMap(resourcesOf).filter(isWritten);
  const isGate = ({ unit, wave }: Resource) =>
    unit.waves.some(({ step, phase }) => step > wave.step && phase !== "SyncFail");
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

export function search({ units }: Structure, query: string, limit: number): ReturnType<Report["search"]> {
  const words = query
    .toLowerCase()
    .split(/[\s/]+/)
    .filter(Boolean);
  if (words.length === 0) return [];
  const score = ({ kind, namespace = "", name }: Resource["ref"]) => {
    const text = `${kind} ${namespace} ${name}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) return 0;
    return words.includes(name) ? 6 : words.some((word) => name.startsWith(word)) ? 4 : 2;
  };
  const hits = units.flatMap((unit) => [
    { ref: unit.ref, unit, resource: undefined, score: score(unit.ref) && score(unit.ref) + 3 },
    ...resourcesOf(unit)
      .filter(({ child, ref }) => !child && score(ref) > 0)
      .map((resource) => ({ ref: resource.ref, unit, resource, score: score(resource.ref) })),
  ]);
  return hits
    .filter((hit) => hit.score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ ref, unit, resource }) => ({ ref, unit: unit.id, node: resource && nodeId(resource) }));
}
