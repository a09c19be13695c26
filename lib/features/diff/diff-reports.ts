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
  const [earlier, later] = [idsOf(before), idsOf(after)];
  // What is taken to apply a root's units appears only once they have waves. It brings no unit, and takes none away.
  const assumed = new Set(
    [...base.units(), ...head.units()].flatMap(({ id, reading }) => (reading === "assumed" ? id : [])),
  );
  const isReal = (ref: Ref) => !assumed.has(unitId(ref));
  const isNews = ({ ref, before: was, after: is }: ResourceChange) =>
    !assumed.has((was ?? is)?.unitId ?? "") || earlier.has(unitId(ref)) !== later.has(unitId(ref));
  // What can no longer be read is not known to be removed.
  return {
    units: {
      added: unitsOnlyIn(after, earlier).filter(isReal),
      removed: unitsOnlyIn(before, later).filter((ref) => isReal(ref) && !isLost(unitId(ref))),
    },
    resources: {
      moved: resources.moved,
      added: resources.added.filter(isNews),
      removed: resources.removed.filter((change) => isNews(change) && !isLost(change.before?.unitId)),
    },
    gates: [
      ...diffGates(base, head).filter((change) => change.after || !isLost(change.place.unitId)),
      ...diffDependencies(base, head, isLost),
    ],
    findings: diffFindings(base, head, isLost),
  };
}

const idsOf = (plan: UnitPlan[]) => new Set(plan.map(({ ref }) => unitId(ref)));

function unitsOnlyIn(plan: UnitPlan[], known: ReadonlySet<string>): Ref[] {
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
