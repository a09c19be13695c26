import { isDown } from "@/lib/kube/readiness/verdict";
import { countOf, say } from "@/lib/model/message";
import { clusterOf, unitId } from "@/lib/model/ref";
import { isTroubled, type Headline, type UnitState, type WaveSummary } from "@/lib/model/report";
import type { Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Diagnostic } from "../rules/shared/rule";
import { tracked, type Cell, type Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { isAtWork } from "../status/reported";
import { unitActual } from "../status/unit-actual";
import { isOpaque } from "../order/unread-units";
import { afterIgnores } from "./ignores";
import { quietStanding, type Standing } from "./quiet-standing";
import { diagnosticsOf, storyIdsOf } from "./unit-diagnostics";

function fewWords(diagnostic: Diagnostic, unit: Unit, waves: readonly WaveSummary[]): string {
  const { rule, draft } = diagnostic;
  const held = unit.waves.find((_, index) => ["waiting", "failed"].includes(waves[index]?.state ?? ""));
  const involved = draft.unit === unit || draft.order?.later?.unit === unit;
  if (!involved) return "holds up others";
  return typeof rule.status === "string" ? rule.status : rule.status(diagnostic, unit, held);
}

/** `about` is a unit that the finding is about. */
function told(diagnostic: Diagnostic, about: Unit, tracker: Tracker): Headline {
  const { id, severity, message, since } = diagnostic.finding;
  const detail = diagnostic.rule.headlineDetail?.(diagnostic.finding) ?? diagnostic.finding.detail;
  const story = tracker.read(storyIdsOf, about)[id];
  return { tone: severity, title: message, detail, since, story };
}

function planned(
  unit: Unit,
  diagnostics: readonly Diagnostic[],
  waves: readonly WaveSummary[],
  tracker: Tracker,
): Standing {
  const [worst] = diagnostics;
  if (worst && worst.finding.severity !== "note")
    return { state: "planned", status: say`${fewWords(worst, unit, waves)}`, headline: told(worst, unit, tracker) };
  const notes =
    diagnostics.length > 0
      ? say`${countOf(diagnostics.length, "note")} on what heals itself or is not known.`
      : undefined;
  if (isOpaque(unit)) {
    const title = say`${unit.contents === "unread" ? "What is in" : "Part of"} ${unit.ref} could not be read, so its order is not known.`;
    return {
      state: "planned",
      status: say`${unit.contents === "unread" ? "not read" : "partly read"}`,
      headline: { tone: "unknown", title, detail: notes },
    };
  }
  const leak = waves.find(({ gate }) => gate?.verdict === "leaks")?.gate;
  const title = say`Nothing in ${unit.ref} is known to fail on a fresh cluster.`;
  const detail = leak ? say`A gate leaks, but no apply is known to depend on it. ${leak.why}` : notes;
  return {
    state: "planned",
    status: say`${countOf(waves.length, "wave")}`,
    headline: { tone: leak ? "note" : "ok", title, detail },
  };
}

const lostClusters = tracked(({ clusters }) =>
  [...clusters.values()].flatMap(({ id, connection }) => (connection.state === "lost" ? id : [])),
);

const isAlarm = ({ finding }: Pick<Diagnostic, "finding">) => finding.when === "now" && finding.severity !== "note";

/** The alarm of the unit inside this one that keeps it from being ready. */
function alarmBelow(unit: Unit, tracker: Tracker): Headline | undefined {
  const { actual, worst } = tracker.read(unitActual, unit);
  const child = isDown(actual) || actual.updating ? worst?.child : undefined;
  if (!child) return undefined;
  const alarm = tracker.read(diagnosticsOf, child).find(isAlarm);
  return alarm ? told(alarm, child, tracker) : alarmBelow(child, tracker);
}

/** For each unit with an ignored error or warning about now: whether that is its own, or of a unit inside it. */
const ignoredByUnit: Cell<undefined, Map<string, "own" | "inside">> = (_, tracker) => {
  const byUnit = new Map<string, "own" | "inside">();
  for (const { finding } of tracker.read(afterIgnores, undefined).ignored) {
    const unit = finding.unit && isAlarm({ finding }) ? tracker.structure.byId.get(unitId(finding.unit)) : undefined;
    if (!unit) continue;
    for (const { id } of lineageOf(unit)) if (!byUnit.has(id)) byUnit.set(id, "inside");
    byUnit.set(unit.id, "own");
  }
  return byUnit;
};

const ignoredIn: Cell<Unit, "own" | "inside" | undefined> = ({ id }, tracker) =>
  tracker.read(ignoredByUnit, undefined).get(id);

function withoutAlarm(unit: Unit, quiet: Standing, tracker: Tracker): Standing {
  const ignored = tracker.read(ignoredIn, unit);
  // The state stays its own, so that one fault does not count once for each level above it.
  const below = quiet.state === "unknown" ? undefined : alarmBelow(unit, tracker);
  const isIdle = quiet.state === "syncing" && !isAtWork(tracker.read(syncOf, unit));
  if (below) return { ...(isIdle ? { state: "pending", status: say`not ready` } : quiet), headline: below };
  if (!ignored || (ignored === "inside" && quiet.state !== "warning" && !isIdle)) return quiet;
  const title = say`A finding about ${unit.ref} is ignored, so it is not known to be well.`;
  const { detail } = quiet.headline;
  return { state: "ignored", status: say`finding ignored`, headline: { tone: "unknown", title, detail } };
}

function withAlarms(
  unit: Unit,
  alarms: readonly [Diagnostic, ...Diagnostic[]],
  waves: readonly WaveSummary[],
  tracker: Tracker,
): Standing {
  const [first] = alarms;
  const waitsOn = (alarm: Diagnostic) => alarm.rule.waitsOn?.(alarm, unit);
  const stall = alarms.find((alarm) => waitsOn(alarm) === "sync");
  const waits = waitsOn(first) !== undefined;
  const lead = waits ? (stall ?? first) : first;
  const bySeverity = first.finding.severity === "warning" ? "warning" : waits ? "stuck" : "failing";
  const state = first.rule.unitState?.(first.finding) ?? bySeverity;
  return { state, status: say`${fewWords(lead, unit, waves)}`, headline: told(lead, unit, tracker) };
}

/** A unit's state and its one-sentence answer. With live state, only what is wrong now counts. */
export function standingOf(
  unit: Unit,
  diagnostics: readonly Diagnostic[],
  waves: readonly WaveSummary[],
  tracker: Tracker,
): Standing & { lastSeen?: UnitState } {
  if (tracker.estate.clusters.size === 0) return planned(unit, diagnostics, waves, tracker);
  const [first, ...others] = diagnostics.filter(isAlarm);
  if (first) return withAlarms(unit, [first, ...others], waves, tracker);
  const standing = withoutAlarm(unit, quietStanding(unit, diagnostics, waves, tracker), tracker);
  const lost = tracker.read(lostClusters, undefined);
  if (isTroubled(standing.state) || !(lost.includes(unit.cluster) || lost.includes(clusterOf(unit.ref))))
    return standing;
  return {
    state: "unknown",
    lastSeen: standing.state,
    status: say`connection lost`,
    headline: { tone: "unknown", title: say`The state of ${unit.ref} is unknown: its cluster does not answer.` },
  };
}
