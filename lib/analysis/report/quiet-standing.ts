import { CONTROLLERS } from "@/lib/controllers/controllers";
import { timeAt } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import { reportedWords } from "@/lib/model/names";
import type { Headline, UnitState, WaveSummary } from "@/lib/model/report";
import type { Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Diagnostic } from "../rules/shared/rule";
import type { Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { isAtWork, isUnwell, reportedOf } from "../status/reported";
import { deletionProgress } from "../status/deletions";
import { unitActual } from "../status/unit-actual";
import { capitalised, waveName } from "../wording/phrases";

export interface Standing {
  state: UnitState;
  status: Message;
  headline: Headline;
}

const standing = (state: UnitState, status: string | Message, headline: Headline): Standing => ({
  state,
  status: say`${status}`,
  headline,
});

/** A unit that is on its way out, gone, or not there yet. */
function existence(unit: Unit, tracker: Tracker): Standing | undefined {
  const deletedAt = ({ ref }: Unit) => timeAt(tracker.live.get(ref), "metadata", "deletionTimestamp");
  const { actual } = tracker.read(unitActual, unit);
  const since = deletedAt(unit);
  if (since !== undefined) {
    const detail = tracker.read(deletionProgress, unit);
    return standing("deleting", "being deleted", { tone: "note", title: say`${actual.summary}.`, detail, since });
  }
  if (actual.state !== "absent") return undefined;
  const above = lineageOf(unit).find((each) => deletedAt(each) !== undefined);
  return above
    ? standing("deleting", "deleted", { tone: "note", title: say`${unit.ref} is gone: ${above.ref} is being deleted.` })
    : standing("not-created", "not created", {
        tone: "note",
        title: say`${unit.ref} is wanted, but not on the cluster.`,
      });
}

/** Whether the controller or Kubernetes is at work on the unit, or on the one inside it that holds it back. */
function isMoving(unit: Unit, tracker: Tracker): boolean {
  const sync = tracker.read(syncOf, unit);
  const { actual, worst } = tracker.read(unitActual, unit);
  if (isAtWork(sync) || actual.updating) return true;
  if (worst?.child) return isMoving(worst.child, tracker);
  const isStarting = actual.state === "progressing" && !actual.wasReady && actual.evidence.at(-1)?.state !== "absent";
  return sync.phase === "succeeded" && isStarting;
}

function moving(unit: Unit, waves: readonly WaveSummary[], detail: Message, tracker: Tracker): Standing {
  const { actual } = tracker.read(unitActual, unit);
  const { words } = CONTROLLERS[unit.controller];
  const current = unit.waves.length > 1 ? unit.waves.find((_, index) => waves[index]?.state !== "done") : undefined;
  const idle = actual.updating ? "rolling out" : "starting";
  const isActive = isAtWork(tracker.read(syncOf, unit));
  return standing("syncing", isActive ? words.atWork(current && waveName(current)) : idle, {
    tone: "note",
    title: say`${unit.ref} is ${isActive ? words.atWork() : idle}.`,
    detail,
    since: actual.since,
  });
}

/** Why the controller will not go on by itself, if a person is all that the unit waits for. */
function wantOfPerson(unit: Unit, tracker: Tracker): string | undefined {
  const { phase } = tracker.read(syncOf, unit);
  const means = tracker.read(reportedOf, unit)?.means;
  if (means === "paused") return "it is paused until someone resumes it";
  if (unit.automated || phase === "suspended" || unit.assumed) return undefined;
  return means === "out-of-sync" || phase === "never" ? "it differs from Git, and is synced by hand" : undefined;
}

function ready(unit: Unit, diagnostics: readonly Diagnostic[], tracker: Tracker): Standing {
  const risk =
    diagnostics.find(({ finding }) => finding.severity !== "note") ??
    diagnostics.find(({ finding }) => finding.when === "now");
  const aside = risk && say`${risk.finding.when === "now" ? "Earlier: " : "On a rebuild: "}${risk.finding.message}`;
  const isSuspended = tracker.read(syncOf, unit).phase === "suspended";
  return standing("ready", isSuspended ? "suspended" : "ready", {
    tone: "ok",
    title: say`Everything in ${unit.ref} is ready${isSuspended ? ", and it is suspended" : ""}.`,
    detail: aside,
  });
}

/** The standing of a live unit that has no error or warning of its own. */
export function quietStanding(
  unit: Unit,
  diagnostics: readonly Diagnostic[],
  waves: readonly WaveSummary[],
  tracker: Tracker,
): Standing {
  const early = existence(unit, tracker);
  if (early) return early;
  const { actual } = tracker.read(unitActual, unit);
  const sync = tracker.read(syncOf, unit);
  const reported = tracker.read(reportedOf, unit);
  const { title: controller } = CONTROLLERS[unit.controller];
  const detail =
    reported && actual.state === "ready" && !actual.updating
      ? say`${controller} says ${mention(unit.ref, reportedWords(reported))}.`
      : capitalised(say`${(actual.updating && actual.notice) || actual.summary}.`);
  const since = actual.state === "ready" ? undefined : actual.since;

  if (actual.state === "failed" || isUnwell(reported))
    return standing("warning", "not healthy", {
      tone: "warning",
      title: say`${unit.ref} is not healthy.`,
      detail,
      since,
    });
  if (isMoving(unit, tracker)) return moving(unit, waves, detail, tracker);
  const want = wantOfPerson(unit, tracker);
  if (want)
    return standing("waits-for-person", "waits for a person", {
      tone: "note",
      title: say`${unit.ref} waits for a person: ${want}.`,
      detail,
    });
  if (actual.state === "unknown" || (actual.state === "ready" && reported?.means === "unknown"))
    return standing("unknown", tracker.live.isConnected(unit.cluster) ? "unknown" : "cluster not connected", {
      tone: "unknown",
      title: say`The state of ${unit.ref} is unknown.`,
      detail,
    });
  if (actual.state === "ready" && (!reported || reported.means === "well" || reported.routine))
    return ready(unit, diagnostics, tracker);
  const status =
    sync.phase === "never"
      ? "not synced yet"
      : sync.phase === "blocked"
        ? "waits to start"
        : reported?.means === "out-of-sync"
          ? "out of sync"
          : "not ready";
  const clause = sync.phase === "blocked" ? status : `is ${status}`;
  return standing("pending", status, { tone: "note", title: say`${unit.ref} ${clause}.`, detail, since });
}
