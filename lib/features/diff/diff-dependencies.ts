import { groupBy } from "@/lib/base/collections";
import { listSome } from "@/lib/model/names";
import { unitId } from "@/lib/model/ref";
import { unitName } from "@/lib/view/words";
import type { Comparable, GateChange, Place } from "./model";

function edgesOf(side: Comparable) {
  return new Map(
    side
      .units()
      .flatMap(({ id: dependent, dependsOn = [] }) =>
        dependsOn.map(({ unit: dependency, gate }) => [`${dependency} ${dependent}`, { dependency, dependent, gate }]),
      ),
  );
}

/** Where each unit stands in its parent. A root stands for itself. */
function placesOf(side: Comparable): Map<string, Place> {
  const places = new Map(side.units().map(({ id, ref }) => [id, { unit: ref, unitId: id, phase: "", wave: 0 }]));
  for (const { ref: unit, waves } of side.plan())
    for (const { phase, wave, resources } of waves)
      for (const id of resources.map(unitId))
        if (places.has(id) && id !== unitId(unit)) places.set(id, { unit, unitId: unitId(unit), phase, wave });
  return places;
}

/**
 * Where units name their dependencies, each entry is a gate, and waves only count the length of chains. The entries
 * for one dependency that changed alike are told once.
 */
export function diffDependencies(base: Comparable, head: Comparable, isLost: (unit: string) => boolean): GateChange[] {
  const [earlier, later] = [edgesOf(base), edgesOf(head)];
  const remaining = new Set(head.units().map(({ id }) => id));
  const changed = [...new Map([...earlier, ...later])]
    .map(([key, edge]) => ({ ...edge, before: earlier.get(key)?.gate, after: later.get(key)?.gate }))
    .filter(({ before, after, dependent }) => before?.verdict !== after?.verdict && remaining.has(dependent))
    .filter(({ after, dependency }) => after ?? !isLost(dependency));
  if (changed.length === 0) return [];
  const places = new Map([...placesOf(base), ...placesOf(head)]);
  const alike = groupBy(
    changed,
    ({ dependency, before, after }) => `${dependency} ${before?.verdict} ${after?.verdict}`,
  );
  return [...alike.values()].flatMap((edges) => {
    const [{ dependency, before, after }] = edges;
    const place = places.get(dependency);
    const dependents = edges.map(({ dependent }) => unitName(dependent));
    return place ? { place, label: `${unitName(dependency)} (for ${listSome(dependents, 3)})`, before, after } : [];
  });
}
