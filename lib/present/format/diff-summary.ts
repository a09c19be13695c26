import type { RevisionDiff } from "@/lib/features/diff/diff-alternatives";
import type { MergeDiff } from "@/lib/features/diff/merge";
import type { FindingChange, GateChange, Place, ResourceChange } from "@/lib/features/diff/model";
import { groupBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import { describeRef } from "@/lib/model/ref";
import { unreadCount } from "@/lib/analysis/report/coverage";
import { coverageText } from "@/lib/view/coverage";
import { fullName } from "@/lib/model/names";
import { tally } from "@/lib/model/severity";

/** A diff with the names of its two sides. */
export interface NamedDiff extends MergeDiff {
  base: string;
  head: string;
  /** The commit that was compared, when `head` left `base` before its tip. */
  mergeBase?: string;
}

export function baseText({ base, mergeBase }: NamedDiff): string {
  return mergeBase ? `${mergeBase.slice(0, 7)} (the merge base with ${base})` : base;
}

/** Groups the changes that went the same way and whose new findings are one story. */
export function changesByStory(changes: FindingChange[]): [FindingChange, ...FindingChange[]][] {
  return [...groupBy(changes, ({ before, after }) => `${before.severity} ${before.rule} ${after.story}`).values()];
}

export const UNSEEN_TITLE = "No longer seen, since their units are unread or broken";

/** The coverage of the newer revision, and that of the older if it had fewer unread units. */
export function coverageChange({ coverage, baseCoverage }: RevisionDiff): string {
  const more = unreadCount(coverage) - unreadCount(baseCoverage);
  return `Coverage of ${coverageText(coverage)}${more > 0 ? ` (${more} more than before)` : ""}.`;
}

function placeText({ unit, phase, wave }: Place, withUnit: boolean): string {
  return `${phase === "Sync" ? "wave" : phase} ${wave}${withUnit ? ` of ${describeRef(unit)}` : ""}`;
}

/** A table row: the resource, where it was and where it is. */
export function moveCells({ ref, before, after }: ResourceChange): [string, string, string] {
  const changesUnit = !before || !after || before.unitId !== after.unitId;
  return [fullName(ref), before ? placeText(before, changesUnit) : "", after ? placeText(after, true) : ""];
}

/** A table row: the gate, its verdict before and after, and why. */
export function gateCells({ place, label, before, after }: GateChange): [string, string, string, string] {
  const name = `${describeRef(place.unit)}, after ${label}`;
  return [name, before?.verdict ?? "no gate", after?.verdict ?? "no gate", after?.why ?? ""];
}

export function diffSummary({ units, resources, gates, findings, blind }: RevisionDiff): string {
  const count = (items: unknown[], noun: string, verb: string) =>
    items.length > 0 && `${countOf(items.length, noun)} ${verb}`;
  const parts = [
    findings.new.length > 0 && `new: ${tally(findings.new)}`,
    findings.fixed.length > 0 && `fixed: ${tally(findings.fixed)}`,
    count(findings.changed, "finding", "changed"),
    count(findings.replaced, "finding", "replaced by another"),
    count(findings.unseen, "finding", "no longer seen"),
    count(resources.moved, "resource", "moved"),
    count(gates, "gate", "changed"),
    count(units.added, "unit", "added"),
    count(units.removed, "unit", "removed"),
    count(resources.added, "resource", "added"),
    count(resources.removed, "resource", "removed"),
  ];
  return (
    parts.filter(Boolean).join("; ") ||
    (blind ? "no verdict, since too little was read" : "no change in order or findings")
  );
}
