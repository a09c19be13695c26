import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { UnitPlan } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";
import { diffDependencies } from "./diff-dependencies";
import { diffFindings } from "./diff-findings";
import { diffGates } from "./diff-gates";
import { lostSight } from "./lost-sight";
import type { Comparable, Place, ReportDiff, ResourceChange } from "./model";

/** How order and findings change from `base` to `head`. */
export function diffReports(base: Comparable, head: Comparable): ReportDiff {
  const [before, after] = [base.plan(), head.plan()];
  const isLost = lostSight(base, head);
  const resources = diffResources(base, head);
  // What can no longer be read is not known to be removed.
  return {
    units: {
      added: unitsOnlyIn(after, before),
      removed: unitsOnlyIn(before, after).filter((ref) => !isLost(unitId(ref))),
    },
    resources: { ...resources, removed: resources.removed.filter((change) => !isLost(change.before?.unitId)) },
    gates: [
      ...diffGates(base, head).filter((change) => change.after || !isLost(change.place.unitId)),
      ...diffDependencies(base, head, isLost),
    ],
    findings: diffFindings(base, head, isLost),
  };
}

function unitsOnlyIn(plan: UnitPlan[], other: UnitPlan[]): Ref[] {
  const known = new Set(other.map(({ ref }) => unitId(ref)));
  return plan.map(({ ref }) => ref).filter((ref) => !known.has(unitId(ref)));
}

const placeKey = (place: Place) => `${place.unitId} ${waveId(place)}`;

/** An object can have several places: a hook runs in each of its phases, and two units can hold the same object. */
function placesByResource(side: Comparable): Map<string, { ref: Ref; places: Place[] }> {
  const summaries = new Map(side.units().map(({ ref, waves }) => [unitId(ref), waves]));
  const found = new Map<string, { ref: Ref; places: Place[] }>();
  for (const { ref: unit, waves } of side.plan()) {
    const labels = new Map(summaries.get(unitId(unit))?.map((wave) => [waveId(wave), wave.label]));
    for (const { phase, wave, resources } of waves) {
      const place = { unit, unitId: unitId(unit), phase, wave, label: labels.get(waveId({ phase, wave })) };
      for (const ref of resources) {
        const key = refKey(ref);
        found.set(key, { ref, places: [...(found.get(key)?.places ?? []), place] });
      }
    }
  }
  return found;
}

function without(places: Place[], others: Place[]): Place[] {
  return places.filter((place) => !others.some((other) => placeKey(other) === placeKey(place)));
}

function diffResources(base: Comparable, head: Comparable): ReportDiff["resources"] {
  const [before, after] = [placesByResource(base), placesByResource(head)];
  const changes: ResourceChange[] = [];
  for (const [key, { ref }] of new Map([...after, ...before])) {
    const [was, is] = [before.get(key)?.places ?? [], after.get(key)?.places ?? []];
    const [left, entered] = [without(was, is), without(is, was)];
    for (let index = 0; index < Math.max(left.length, entered.length); index++)
      changes.push({ ref, before: left[index], after: entered[index] });
  }
  return {
    moved: changes.filter((change) => change.before && change.after),
    added: changes.filter((change) => !change.before),
    removed: changes.filter((change) => !change.after),
  };
}
