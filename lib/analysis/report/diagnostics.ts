import { compareText, groupBy, mergeSorted, uniqueBy } from "@/lib/base/collections";
import type { Unit } from "@/lib/model/unit";
import { RULES } from "../rules";
import { findingOf, type FindingDraft } from "../rules/shared/finding-draft";
import { controllerInstalls, installsIn, unmanagedInstalls, type Install } from "../rules/shared/installs";
import type { Diagnostic, Rule } from "../rules/shared/rule";
import type { Cell, Tracker } from "../status/cells";
import { urgencyOf } from "./telling-order";
import { keptByTenant } from "./tenant-findings";

function diagnosticsFrom(rule: Rule, drafts: readonly FindingDraft[] = []): Diagnostic[] {
  return drafts.map((draft) => ({ rule, draft, finding: findingOf(rule.id, draft) }));
}

function judgeInstalls(installs: readonly Install[], tracker: Tracker): Diagnostic[] {
  return installs.flatMap((install) =>
    RULES.flatMap((rule) => diagnosticsFrom(rule, rule.judgeInstall?.(install, tracker))),
  );
}

const aboutStructure: Cell<Rule, Diagnostic[]> = (rule, { structure, estate }) =>
  diagnosticsFrom(rule, rule.judgeStructure?.(structure, estate));

const aboutStructureByUnit: Cell<undefined, Map<Unit | undefined, Diagnostic[]>> = (_, tracker) =>
  groupBy(
    RULES.flatMap((rule) => tracker.read(aboutStructure, rule)),
    ({ draft }) => draft.unit,
  );

const judgedAlone: Cell<Unit, Diagnostic[]> = (unit, tracker) =>
  RULES.flatMap((rule) => diagnosticsFrom(rule, rule.judgeUnitStructure?.(unit, tracker)));

const aboutUnitStructure: Cell<Unit, Diagnostic[]> = (unit, tracker) => [
  ...tracker.read(judgedAlone, unit),
  ...(tracker.read(aboutStructureByUnit, undefined).get(unit) ?? []),
];

/** The findings about a unit's structure that the live cluster bears out, as findings about now. */
function confirmedLive(unit: Unit, tracker: Tracker): Diagnostic[] {
  return tracker.read(aboutUnitStructure, unit).flatMap((diagnostic): Diagnostic[] => {
    const confirmation = diagnostic.rule.confirmLive?.(diagnostic, unit, tracker);
    return confirmation ? [{ ...diagnostic, finding: { ...diagnostic.finding, ...confirmation, when: "now" } }] : [];
  });
}

const aboutLiveUnit: Cell<Unit, Diagnostic[]> = (unit, tracker) => [
  ...RULES.flatMap((rule) => diagnosticsFrom(rule, rule.judgeUnit?.(unit, tracker))),
  ...judgeInstalls(installsIn(unit, tracker), tracker),
  ...confirmedLive(unit, tracker),
];

const aboutUnmanagedInstalls: Cell<undefined, Diagnostic[]> = (_, tracker) =>
  judgeInstalls(
    [...tracker.read(unmanagedInstalls, undefined), ...tracker.read(controllerInstalls, undefined)],
    tracker,
  );

const aboutClusters: Cell<undefined, Diagnostic[]> = (_, tracker) =>
  RULES.flatMap((rule) => diagnosticsFrom(rule, rule.judgeClusters?.(tracker)));

function withoutSilenced(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const silencers = [...groupBy(diagnostics, ({ rule }) => rule)].flatMap(([rule, own]) => rule.silences?.(own) ?? []);
  const left = diagnostics.filter((diagnostic) => !silencers.some((silences) => silences(diagnostic)));
  const alarms = left.filter(({ finding }) => finding.severity !== "note");
  const yields = new Map(RULES.map((rule) => [rule, rule.yieldsTo?.(alarms)]));
  return left.filter((diagnostic) => !yields.get(diagnostic.rule)?.(diagnostic));
}

/** A finding must not give way to one that its unit's viewers cannot see. */
const withoutSilencedByOwnTenant = (diagnostics: readonly Diagnostic[]) => keptByTenant(diagnostics, withoutSilenced);

export const worstFirst = (a: Diagnostic, b: Diagnostic) =>
  urgencyOf(a.finding) - urgencyOf(b.finding) ||
  compareText(a.draft.unit?.id ?? "", b.draft.unit?.id ?? "") ||
  compareText(a.finding.id, b.finding.id);

const idOf = ({ finding }: Diagnostic) => finding.id;

/** Findings about the structure far outnumber live ones and no status changes them, so they are sorted once. */
const aboutStructureSorted: Cell<undefined, Diagnostic[]> = (_, tracker) =>
  [
    ...(tracker.read(aboutStructureByUnit, undefined).get(undefined) ?? []),
    ...tracker.structure.units.flatMap((unit) => tracker.read(aboutUnitStructure, unit)),
  ].sort(worstFirst);

/** Every rule's findings, worst first. Of two with one id, the worse stands. */
export const allDiagnostics: Cell<undefined, Diagnostic[]> = (_, tracker) => {
  const structural = tracker.read(aboutStructureSorted, undefined);
  if (tracker.estate.clusters.size === 0) return uniqueBy(structural, idOf);
  const live: Diagnostic[] = [];
  for (const unit of tracker.structure.units)
    for (const diagnostic of tracker.read(aboutLiveUnit, unit)) live.push(diagnostic);
  const reported = (tracker.estate.config.hasTenants ? withoutSilencedByOwnTenant : withoutSilenced)(
    live.concat(tracker.read(aboutUnmanagedInstalls, undefined), tracker.read(aboutClusters, undefined)),
  ).sort(worstFirst);
  const untold = structural.filter(
    (own) => !own.rule.isToldBy || !reported.some((other) => own.rule.isToldBy?.(own, other)),
  );
  return uniqueBy(mergeSorted(reported, untold, worstFirst), idOf);
};
