import type { RevisionDiff } from "@/lib/features/diff/diff-alternatives";
import type { MergeDiff } from "@/lib/features/diff/merge";
import type { FindingChange, GateChange, OrderSettingChange, Place, ResourceChange } from "@/lib/features/diff/model";
import { groupBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import { describeRef } from "@/lib/model/ref";
import { unreadCount } from "@/lib/analysis/report/coverage";
import { coverageText } from "@/lib/view/coverage";
import { fullName, listSome } from "@/lib/model/names";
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

function placeText({ unit, phase, wave, label = `${phase} ${wave}` }: Place, withUnit: boolean): string {
  return `${label.replace(/^Wave/, "wave")}${withUnit ? ` of ${describeRef(unit)}` : ""}`;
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

/** "wait: false -> true", "dependsOn: adds database; drops cache". */
export function settingText({ setting, isList, removed, added }: OrderSettingChange, arrow = "->"): string {
  if (!isList) return `${setting}: ${removed.join()} ${arrow} ${added.join()}`;
  const told = (verb: string, values: string[]) => (values.length > 0 ? [`${verb} ${values.join(", ")}`] : []);
  return `${setting}: ${[...told("adds", added), ...told("drops", removed)].join("; ")}`;
}

/** Groups the units whose setting changed in the same way, as when their parent patches them all. */
export function alikeSettings(changes: OrderSettingChange[]): [OrderSettingChange, ...OrderSettingChange[]][] {
  return [...groupBy(changes, (change) => settingText(change)).values()];
}

/** A table row for each change of a setting: the units, and the change. */
export function settingRows(changes: OrderSettingChange[]): [string, string][] {
  const namesOf = (alike: OrderSettingChange[]) => [...new Set(alike.map(({ unit }) => fullName(unit)))];
  return alikeSettings(changes).map((alike) => [listSome(namesOf(alike), 3), settingText(alike[0])]);
}

export function diffSummary({ units, resources, settings, gates, findings, blind }: MergeDiff): string {
  const count = (items: unknown[], noun: string, verb: string) =>
    items.length > 0 && `${countOf(items.length, noun)} ${verb}`;
  const parts = [
    findings.new.length > 0 && `new: ${tally(findings.new)}`,
    findings.fixed.length > 0 && `fixed: ${tally(findings.fixed)}`,
    count(findings.changed, "finding", "changed"),
    count(findings.replaced, "finding", "replaced by another"),
    count(findings.unseen, "finding", "no longer seen"),
    count(settings, "order setting", "changed"),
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
