import { compareText, groupBy, mergeSorted, uniqueBy } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import { SEVERITIES, type Finding } from "@/lib/model/finding";
import { refKey } from "@/lib/model/ref";
import type { Steps } from "@/lib/base/steps";
import type { Unit } from "@/lib/model/unit";
import type { Cell, Pass, Tracker } from "../status/cells";
import type { Structure } from "../structure/structure";
import { bitesNow } from "./bites-now";
import { bitesSilently } from "./bites-silently";
import { deadlock } from "./deadlock";
import { finish, type Draft, type Result } from "./draft";
import { dryRunBlocked } from "./dry-run-blocked";
import { earlyWave } from "./early-wave";
import { earlyWavePast } from "./early-wave-past";
import { earlyWaveUnneeded } from "./early-wave-unneeded";
import { falseHealthy } from "./false-healthy";
import { inertSetting } from "./inert-setting";
import { controllerInstalls, installsIn, unmanagedInstalls, type Install } from "./installs";
import { invalidHealthCheck } from "./invalid-health-check";
import { leakyGate } from "./leaky-gate";
import { manualApproval } from "./manual-approval";
import { missingProvider } from "./missing-provider";
import { operatorDown } from "./operator-down";
import { operatorStuck } from "./operator-stuck";
import { renderFailed } from "./render-failed";
import { silentOmission } from "./silent-omission";
import { staleGate } from "./stale-gate";
import { stuckSync } from "./stuck-sync";
import { unknownDependency } from "./unknown-dependency";
import { unmetNeed } from "./unmet-need";
import { unordered } from "./unordered";
import { waveConvention } from "./wave-convention";

type StructureRule = (structure: Structure, estate: Estate) => Draft[];

const STRUCTURE_RULES: StructureRule[] = [
  renderFailed,
  deadlock,
  dryRunBlocked,
  leakyGate,
  unordered,
  missingProvider,
  unknownDependency,
  manualApproval,
  inertSetting,
  invalidHealthCheck,
  waveConvention,
  staleGate,
  silentOmission,
];

const UNIT_RULES: ((unit: Unit, tracker: Tracker) => Draft[])[] = [
  earlyWave,
  earlyWaveUnneeded,
  earlyWavePast,
  unmetNeed,
  falseHealthy,
  stuckSync,
];

const INSTALL_RULES: ((install: Install, tracker: Tracker) => Draft[])[] = [operatorDown, operatorStuck];

const judgeInstalls = (installs: Install[], tracker: Tracker) =>
  installs.flatMap((install) => INSTALL_RULES.flatMap((rule) => rule(install, tracker)));

const ruleResults: Cell<StructureRule, Result[]> = (rule, { structure, estate }) => rule(structure, estate).map(finish);

const structureResults: Cell<undefined, Map<Unit | undefined, Result[]>> = (_, tracker) =>
  groupBy(
    STRUCTURE_RULES.flatMap((rule) => tracker.read(ruleResults, rule)),
    ({ draft }) => draft.unit,
  );

const unitResults: Cell<Unit, Result[]> = (unit, tracker) => [
  ...[...UNIT_RULES.flatMap((rule) => rule(unit, tracker)), ...judgeInstalls(installsIn(unit, tracker), tracker)].map(
    finish,
  ),
  ...(tracker.read(structureResults, undefined).get(unit) ?? []).flatMap((result) => [
    ...bitesNow(result, unit, tracker),
    ...bitesSilently(result, unit, tracker),
  ]),
];

const unmanagedResults: Cell<undefined, Result[]> = (_, tracker) =>
  judgeInstalls(
    [...tracker.read(unmanagedInstalls, undefined), ...tracker.read(controllerInstalls, undefined)],
    tracker,
  ).map(finish);

/** Errors and warnings about now come first, then everything else by severity. */
export function urgencyOf({ when, severity }: Pick<Finding, "when" | "severity">): number {
  const rank = SEVERITIES.indexOf(severity) * 2 + (when === "now" ? 0 : 1);
  return when === "now" && severity !== "note" ? rank - 10 : rank;
}

/** Where one finding says all that another would, the other goes. */
function withoutEchoes(results: Result[]): Result[] {
  const keyOf = ({ finding }: Result) => (finding.cause ? refKey(finding.cause) : "");
  const needed = results.filter(({ finding }) => finding.rule === "early-wave" && finding.severity === "error");
  const ranAheadOf = new Set(needed.flatMap(({ draft }) => [draft.culprit, draft.order?.earlier]));
  const controllers = new Set(results.filter(({ finding }) => finding.reason === "controller-down").map(keyOf));
  return results.filter((result) => {
    const { finding, draft } = result;
    if (finding.reason === "no-known-need")
      return !ranAheadOf.has(draft.culprit) && !ranAheadOf.has(draft.order?.earlier);
    return finding.rule !== "operator-down" || finding.reason === "controller-down" || !controllers.has(keyOf(result));
  });
}

const worstFirst = (a: Result, b: Result) =>
  urgencyOf(a.finding) - urgencyOf(b.finding) ||
  compareText(a.draft.unit?.id ?? "", b.draft.unit?.id ?? "") ||
  compareText(a.finding.id, b.finding.id);

const idOf = ({ finding }: Result) => finding.id;

/** They far outnumber the live ones, and never change. */
const rankedStructureResults: Cell<undefined, Result[]> = (_, tracker) =>
  [...tracker.read(structureResults, undefined).values()].flat().sort(worstFirst);

/** Does most of the work for `allResults`, a rule or a unit at a time. */
export function* resultsInSteps(pass: Pass): Steps<void> {
  for (const rule of STRUCTURE_RULES) yield void pass.read(ruleResults, rule);
  for (const unit of pass.structure.units) yield void pass.read(unitResults, unit);
}

/** Every rule's findings, worst first. */
export const allResults: Cell<undefined, Result[]> = (_, tracker) => {
  const ranked = tracker.read(rankedStructureResults, undefined);
  if (tracker.estate.clusters.size === 0) return uniqueBy(ranked, idOf);
  const live: Result[] = [];
  for (const unit of tracker.structure.units) for (const result of tracker.read(unitResults, unit)) live.push(result);
  const told = withoutEchoes(live.concat(tracker.read(unmanagedResults, undefined))).sort(worstFirst);
  return uniqueBy(mergeSorted(told, ranked, worstFirst), idOf);
};
