import { CONTROLLERS } from "@/lib/controllers/controllers";
import { causeText, cureOf, outlastsRetries } from "@/lib/kube/readiness/failures/failures";
import { inspect } from "@/lib/kube/readiness/commands";
import { deletedAt } from "@/lib/kube/readiness/deletion";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Remedy } from "@/lib/model/health";
import { timeAt } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { wantOf } from "../status/refusals";
import { errorOf } from "../status/sync-failure";
import { capitalised, sentence, waveName } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { outlookOf, thenResume } from "./shared/live-phrases";
import { rootCauseOf } from "./shared/root-cause";
import type { Rule } from "./shared/rule";
import { holderOf, stoppedAt, type Holder } from "./shared/sync-holder";

function waitingSince(sync: SyncState, resource: Resource | undefined, { live }: Tracker): number | undefined {
  if (sync.phase !== "running" || !resource || sync.startedAt === undefined) return sync.startedAt;
  // The controller does not record when a wave began, but it cannot have waited for an object before that existed.
  return Math.max(sync.startedAt, timeAt(live.get(resource.ref), "metadata", "creationTimestamp") ?? 0);
}

function headline(unit: Unit, sync: SyncState, resource: Resource | undefined): Message {
  const place = resource && !sync.results.get(resource)?.atDryRun ? ` at ${waveName(resource.wave)}` : "";
  if (sync.phase === "suspended") return say`${unit.ref} is paused in the middle of a sync.`;
  if (sync.phase === "failed")
    return say`${unit.ref} has given up${place}${resource ? say`, on ${resource.ref}` : ""}.`;
  if (sync.phase === "retrying")
    return say`${unit.ref} keeps failing${place}${resource ? say`, on ${resource.ref}` : ""}.`;
  if (sync.phase === "blocked")
    return say`${unit.ref} cannot start${sync.blockedBy ? say`: it waits for ${sync.blockedBy}` : ""}.`;
  return say`${unit.ref} is stuck${place}${resource ? say`, waiting for ${resource.ref}` : ""}.`;
}

function why(unit: Unit, sync: SyncState, resource: Resource | undefined, { actual, failure }: Holder): Message {
  const cause = failure ? causeText(failure.known, failure) : [];
  if (failure && !failure.isStated && (!isDown(actual) || (sync.knownAs && !sync.message))) return cause;
  const isOwnError = failure?.reporter === unit.ref && (failure.isStated || sync.knownAs);
  const explained = rootCauseOf(actual.evidence) !== undefined && actual.evidence.at(-1)?.ref !== unit.ref;
  const said = errorOf(sync, resource);
  const seen =
    said && (isOwnError || !explained)
      ? say`${CONTROLLERS[unit.controller].title} says: ${mention(unit.ref, sentence(said))}`
      : capitalised(say`${isDown(actual) ? actual.summary : (actual.notice ?? actual.summary)}.`);
  return failure ? say`${seen} ${cause}` : seen;
}

function nextLook(unit: Unit, { blockedBy }: SyncState, { cause, actual }: Holder): Remedy {
  if (blockedBy && cause === blockedBy && actual.evidence.at(-1)?.state === "absent")
    return { advice: say`Create ${blockedBy}, or correct its name in ${unit.ref}.` };
  return cause && actual.state !== "ready"
    ? inspect(cause, "Read its status and its Events.")
    : inspect(unit.ref, "Read its Events, and see that its controller runs.");
}

function remedyOf(
  unit: Unit,
  sync: SyncState,
  resource: Resource | undefined,
  holder: Holder,
  tracker: Tracker,
): Remedy | undefined {
  const controller = CONTROLLERS[unit.controller];
  const { actual, failure } = holder;
  // Only a lost race, or a wait for what is ready now, is known to be over.
  const outcome = resource && sync.results.get(resource)?.outcome;
  const isOwnState = actual.evidence.at(-1)?.ref === unit.ref;
  const isOver =
    resource && outcome === "refused"
      ? wantOf(resource, sync) && isOwnState && holder.culprit !== resource
      : actual.state === "ready";
  const resume = controller.resumeAdvice(unit, sync, failure !== undefined || !isOver);
  if (sync.queuedRevision) return resume;
  const blocker = sync.phase === "blocked" ? holder.culprit?.child : undefined;
  const theirs = blocker && tracker.read(syncOf, blocker);
  if (blocker && theirs?.phase === "suspended") return CONTROLLERS[blocker.controller].resumeAdvice(blocker, theirs);
  const afterwards = sync.phase === "failed" ? resume : undefined;
  if (!failure) return thenResume(actual.remedy, afterwards) ?? resume ?? nextLook(unit, sync, holder);
  const cure = cureOf(failure.known, failure);
  const { stopsSync, retry } = failure.known.failure;
  if (stopsSync)
    return { ...cure, command: failure.reporter === unit.ref ? controller.stopCommand?.(unit) : undefined };
  // The commit that cures such a failure starts a new sync by itself.
  return retry === "futile" ? cure : thenResume(cure, afterwards);
}

function reasonOf({ phase, queuedRevision }: SyncState): string {
  if (phase === "failed") return "given-up";
  if (queuedRevision) return "fix-queued";
  return phase === "running" ? "waiting" : phase === "suspended" ? "paused" : phase;
}

function judgeUnit(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { live, estate } = tracker;
  const sync = tracker.read(syncOf, unit);
  const isPaused = sync.phase === "suspended" && sync.knownAs !== undefined;
  if (!isPaused && !["running", "retrying", "blocked", "failed"].includes(sync.phase)) return [];
  if (deletedAt(live.get(unit.ref)) !== undefined) return [];
  const resource = stoppedAt(sync, tracker);
  const since = waitingSince(sync, resource, tracker);
  const isDue =
    sync.phase === "failed" || (since !== undefined && live.hasLasted(since, estate.config.stuckAfterSeconds * 1000));
  const hasError = sync.phase !== "running" || (resource && sync.results.get(resource)?.outcome === "refused");
  if (!isDue && !hasError) return [];
  const holder = holderOf(unit, tracker);
  const { cause, culprit, actual, failure } = holder;
  const isFinal =
    sync.blockerHasGivenUp ?? (failure?.isStated && failure.reporter === unit.ref && outlastsRetries(failure.known));
  if (!isDue && !isFinal) return [];
  const remedy = remedyOf(unit, sync, resource, holder, tracker);
  const queued = sync.queuedRevision && remedy ? say` ${remedy.advice}` : "";
  return [
    {
      when: "now",
      // Somebody chose the pause, so it matters only once a part has been applied.
      severity: isPaused ? (sync.results.size > 0 ? "warning" : "note") : "error",
      reason: reasonOf(sync),
      unit,
      identity: "",
      cause,
      culprit,
      subjects: [unit.ref],
      message: headline(unit, sync, resource),
      detail: say`${why(unit, sync, resource, holder)}${outlookOf(unit, sync)}${queued}`,
      since,
      isFinal,
      evidence: actual.evidence,
      remedy,
    },
  ];
}

export const stuckSync: Rule = {
  id: "stuck-sync",
  traits: { title: "A sync has waited too long at one gate, has given up, or has met an error that no retry cures." },
  status: ({ finding }, _, heldAt) =>
    finding.reason === "given-up" ? "gave up" : heldAt ? `waiting at ${waveName(heldAt)}` : "stuck",
  judgeUnit,
  holdsUp: "later-waves",
  waitsOn: ({ draft }, unit) => (draft.unit === unit && draft.reason !== "given-up" ? "sync" : undefined),
  story: {
    precedence: 80,
    consequence(own) {
      const queued = own.find(({ reason }) => reason === "fix-queued");
      return say`${own[0].message}${queued?.remedy ? say` ${queued.remedy.advice}` : ""}`;
    },
  },
};
