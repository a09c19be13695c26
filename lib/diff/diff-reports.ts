import { reaches } from "@/lib/format/severity";
import { compareText, groupBy } from "@/lib/model/collections";
import type { Finding, RuleName } from "@/lib/model/finding";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { Gate, UnitPlan } from "@/lib/model/report";
import { waveId } from "@/lib/model/unit";
import type { Comparable, GateChange, Place, ReportDiff, ResourceChange } from "./model";

/** How order and findings change from `base` to `head`. */
export function diffReports(base: Comparable, head: Comparable): ReportDiff {
  const [before, after] = [base.plan(), head.plan()];
  return {
    units: { added: unitsOnlyIn(after, before), removed: unitsOnlyIn(before, after) },
    resources: diffResources(before, after),
    gates: diffGates(base, head),
    findings: diffFindings(base.findings().findings, head.findings().findings),
  };
}

function unitsOnlyIn(plan: UnitPlan[], other: UnitPlan[]): Ref[] {
  const known = new Set(other.map(({ ref }) => unitId(ref)));
  return plan.map(({ ref }) => ref).filter((ref) => !known.has(unitId(ref)));
}

const placeKey = (place: Place) => `${place.unitId} ${waveId(place)}`;

/** An object can have several places: a hook runs in each of its phases, and two units can hold the same object. */
function placesByResource(plan: UnitPlan[]): Map<string, { ref: Ref; places: Place[] }> {
  const found = new Map<string, { ref: Ref; places: Place[] }>();
  for (const { ref: unit, waves } of plan) {
    for (const { phase, wave, resources } of waves) {
      const place = { unit, unitId: unitId(unit), phase, wave };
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

function diffResources(base: UnitPlan[], head: UnitPlan[]): ReportDiff["resources"] {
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

function gatesOf(report: Comparable): Map<string, { place: Place; label: string; gate: Gate<string> }> {
  return new Map(
    report.units().flatMap(({ id, ref, waves }) =>
      waves.flatMap(({ phase, wave, label, gate }) => {
        const place = { unit: ref, unitId: id, phase, wave };
        return gate ? [[placeKey(place), { place, label, gate }] as const] : [];
      }),
    ),
  );
}

function diffGates(base: Comparable, head: Comparable): GateChange[] {
  const [before, after] = [gatesOf(base), gatesOf(head)];
  return [...new Map([...before, ...after])]
    .map(([key, { place, label }]) => ({ place, label, before: before.get(key)?.gate, after: after.get(key)?.gate }))
    .filter((change) => change.before?.verdict !== change.after?.verdict)
    .sort((a, b) => compareText(a.place.unitId, b.place.unitId) || a.place.wave - b.place.wave);
}

/** Mildest first. */
const ORDER_RULES: readonly RuleName[] = ["leaky-gate", "unordered", "dry-run-blocked", "deadlock"];

/** Half a fix, such as a wave whose gate still leaks, leaves a milder finding on the same resources. It is no new fault. */
function eases(after: Finding<string>, before: Finding<string>): boolean {
  const rank = ORDER_RULES.indexOf(after.rule);
  if (rank < 0 || rank >= ORDER_RULES.indexOf(before.rule) || !reaches(before, after.severity)) return false;
  const subjects = new Set(before.subjects.map(refKey));
  return after.subjects.every((ref) => subjects.has(refKey(ref)));
}

function diffFindings(base: Finding<string>[], head: Finding<string>[]): ReportDiff["findings"] {
  const earlier = new Map(base.map((finding) => [finding.id, finding]));
  const remaining = new Set(head.map(({ id }) => id));
  const kept = head.flatMap((after) => {
    const before = earlier.get(after.id);
    return before ? [{ before, after }] : [];
  });
  const changed = kept.filter(({ before, after }) => before.severity !== after.severity);
  const unchanged = kept.length - changed.length;
  const gone = new Set(base.filter(({ id }) => !remaining.has(id)));
  const goneByUnit = groupBy(gone, ({ unit }) => unit && unitId(unit));
  const added: Finding<string>[] = [];
  for (const after of head.filter(({ id }) => !earlier.has(id))) {
    const before = goneByUnit.get(after.unit && unitId(after.unit))?.find((old) => gone.has(old) && eases(after, old));
    if (before && gone.delete(before)) changed.push({ before, after });
    else added.push(after);
  }
  return { new: added, fixed: [...gone], changed, unchanged };
}
