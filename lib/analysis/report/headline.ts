import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isDown } from "@/lib/kube/readiness/verdict";
import { countOf, say, type Message } from "@/lib/model/message";
import { clusterOf } from "@/lib/model/ref";
import type { Headline, UnitState, WaveSummary } from "@/lib/model/report";
import type { Unit } from "@/lib/model/unit";
import type { Diagnostic } from "../rules/shared/rule";
import { tracked, type Tracker } from "../status/cells";
import { observe } from "../status/observation";
import { unitActual } from "../status/unit-actual";
import { isOpaque } from "../structure/infer-resources";
import { capitalised, waveName } from "../wording/phrases";
import { diagnosticsOf, storyIdsOf } from "./unit-diagnostics";

export interface Standing {
  state: UnitState;
  status: Message;
  headline: Headline;
}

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

function quiet(
  unit: Unit,
  diagnostics: readonly Diagnostic[],
  waves: readonly WaveSummary[],
  tracker: Tracker,
): Standing {
  const { actual } = tracker.read(unitActual, unit);
  const { sync } = tracker.read(observe, unit);
  const detail = capitalised(say`${actual.summary}.`);
  const lost = tracker.read(lostClusters, undefined);
  if (lost.includes(unit.cluster) || lost.includes(clusterOf(unit.ref)))
    return {
      state: "unknown",
      status: say`connection lost`,
      headline: { tone: "unknown", title: say`The state of ${unit.ref} is unknown: its cluster does not answer.` },
    };
  if (actual.state === "unknown") {
    const status = tracker.live.isConnected(unit.cluster) ? "unknown" : "cluster not connected";
    return {
      state: "unknown",
      status: say`${status}`,
      headline: { tone: "unknown", title: say`The state of ${unit.ref} is unknown.`, detail },
    };
  }
  if (actual.state === "absent")
    return {
      state: "syncing",
      status: say`not created yet`,
      headline: { tone: "note", title: say`${unit.ref} is in Git, but not on the cluster.` },
    };
  if (actual.state === "failed")
    return {
      state: "warning",
      status: say`not healthy`,
      headline: { tone: "warning", title: say`${unit.ref} is not healthy.`, detail, since: actual.since },
    };
  if (actual.state === "progressing") {
    const current = unit.waves.length > 1 ? unit.waves.find((_, index) => waves[index]?.state !== "done") : undefined;
    const active = sync.phase === "running" || sync.phase === "retrying";
    const idle = sync.phase === "never" ? "not synced yet" : "not ready yet";
    const { words } = CONTROLLERS[unit.controller];
    const status = active ? words.atWork(current && waveName(current)) : idle;
    return {
      state: "syncing",
      status: say`${status}`,
      headline: {
        tone: "note",
        title: say`${unit.ref} is ${active ? words.atWork() : "not ready yet"}.`,
        detail,
        since: actual.since,
      },
    };
  }
  const risk =
    diagnostics.find(({ finding }) => finding.severity !== "note") ??
    diagnostics.find(({ finding }) => finding.when === "now");
  const aside = risk && say`${risk.finding.when === "now" ? "Earlier: " : "On a rebuild: "}${risk.finding.message}`;
  const suspended = sync.phase === "suspended";
  return {
    state: "ready",
    status: say`${suspended ? "suspended" : "ready"}`,
    headline: {
      tone: "ok",
      title: say`Everything in ${unit.ref} is ready${suspended ? ", and it is suspended" : ""}.`,
      detail: aside,
    },
  };
}

const isAlarm = ({ finding }: Diagnostic) => finding.when === "now" && finding.severity !== "note";

/** The alarm of the unit inside this one that keeps it from being ready. */
function alarmBelow(unit: Unit, tracker: Tracker): Headline | undefined {
  const { actual, worst } = tracker.read(unitActual, unit);
  const child = isDown(actual) ? worst?.child : undefined;
  if (!child) return undefined;
  const alarm = tracker.read(diagnosticsOf, child).find(isAlarm);
  return alarm ? told(alarm, child, tracker) : alarmBelow(child, tracker);
}

/** A unit's state and its one-sentence answer. With live state, only what is wrong now counts. */
export function standingOf(
  unit: Unit,
  diagnostics: readonly Diagnostic[],
  waves: readonly WaveSummary[],
  tracker: Tracker,
): Standing {
  if (tracker.estate.clusters.size === 0) return planned(unit, diagnostics, waves, tracker);
  const alarms = diagnostics.filter(isAlarm);
  const [first] = alarms;
  if (!first) {
    const standing = quiet(unit, diagnostics, waves, tracker);
    // The state stays its own, so that one fault does not count once for each level above it.
    const below = standing.state === "unknown" ? undefined : alarmBelow(unit, tracker);
    return below ? { ...standing, headline: below } : standing;
  }
  const waitsOn = (alarm: Diagnostic) => alarm.rule.waitsOn?.(alarm, unit);
  const stall = alarms.find((alarm) => waitsOn(alarm) === "sync");
  const waits = waitsOn(first) !== undefined;
  const lead = waits ? (stall ?? first) : first;
  const state = first.finding.severity === "warning" ? "warning" : waits ? "stuck" : "failing";
  return { state, status: say`${fewWords(lead, unit, waves)}`, headline: told(lead, unit, tracker) };
}
