import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Actual } from "@/lib/model/health";
import { timeAt } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import { unitId, type Ref } from "@/lib/model/ref";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { selfOf } from "../needs/unit-needs";
import type { Tracker } from "../status/cells";
import { syncOf } from "../status/observation";
import { shortfallsOf } from "../status/shortfalls";
import { actualOfResource, unitActual } from "../status/unit-actual";
import { capitalised, sentence, waveName } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { outlookOf, thenResume } from "./shared/live-phrases";
import { causeOf } from "./shared/need-groups";
import { rootCauseOf } from "./shared/root-cause";
import type { Rule } from "./shared/rule";

interface Holder {
  cause?: Ref;
  culprit?: Resource;
  actual: Actual;
}

/** The resource that the latest attempt stopped at: refused, failed or still awaited, in that order. */
function stoppedAt(sync: SyncState, tracker: Tracker): Resource | undefined {
  const withOutcome = (outcome: string) =>
    [...sync.results].filter(([, result]) => result.outcome === outcome).map(([resource]) => resource);
  const waiting = withOutcome("waiting");
  return (
    withOutcome("refused")[0] ??
    withOutcome("failed")[0] ??
    waiting.find((resource) => isDown(tracker.read(actualOfResource, resource))) ??
    waiting[0]
  );
}

/** Follows dependencies, child units and unmet needs down to what really holds a unit. */
function holderOf(unit: Unit, tracker: Tracker, visited = new Set<Unit>()): Holder {
  const sync = tracker.read(syncOf, unit);
  const { actual, worst } = tracker.read(unitActual, unit);
  const own = {
    cause: visited.size > 0 ? unit.ref : undefined,
    culprit: visited.size > 0 ? unit.self : undefined,
    actual,
  };
  if (visited.has(unit)) return own;
  visited.add(unit);
  if (sync.phase === "blocked") {
    const blocker = sync.blockedBy && tracker.structure.byId.get(unitId(sync.blockedBy));
    if (!blocker) return { ...own, cause: own.cause ?? sync.blockedBy };
    const behind = holderOf(blocker, tracker, visited);
    // The first unit that is really broken is the cause, not the ones that wait for it.
    return tracker.read(syncOf, blocker).phase === "blocked"
      ? behind
      : { ...behind, cause: blocker.ref, culprit: selfOf(blocker) };
  }
  const resource = stoppedAt(sync, tracker) ?? worst;
  if (!resource) return own;
  const shortfall = tracker
    .read(shortfallsOf, unit)
    .filter(({ need }) => need.consumer === resource)
    .sort((a, b) => Number(b.refused) - Number(a.refused))[0];
  const isRefused = sync.results.get(resource)?.outcome === "refused";
  if (shortfall && (shortfall.refused || (!isRefused && shortfall.actual.state !== "absent")))
    return {
      cause: causeOf(shortfall.offer.resource, unit),
      culprit: shortfall.offer.resource,
      actual: isDown(shortfall.actual) ? shortfall.actual : actual,
    };
  if (resource.child && !isRefused) return holderOf(resource.child, tracker, visited);
  return {
    cause: resource.ref,
    culprit: resource,
    actual: isRefused ? actual : tracker.read(actualOfResource, resource),
  };
}

function waitingSince(sync: SyncState, resource: Resource | undefined, { live }: Tracker): number | undefined {
  if (sync.phase !== "running" || !resource || sync.startedAt === undefined) return sync.startedAt;
  // The controller does not record when a wave began, but it cannot have waited for an object before that existed.
  return Math.max(sync.startedAt, timeAt(live.get(resource.ref), "metadata", "creationTimestamp") ?? 0);
}

function headline(unit: Unit, sync: SyncState, resource: Resource | undefined): Message {
  const place = resource && !sync.results.get(resource)?.atDryRun ? ` at ${waveName(resource.wave)}` : "";
  if (sync.phase === "failed")
    return say`${unit.ref} has given up${place}${resource ? say`, on ${resource.ref}` : ""}.`;
  if (sync.phase === "retrying")
    return say`${unit.ref} keeps failing${place}${resource ? say`, on ${resource.ref}` : ""}.`;
  if (sync.phase === "blocked")
    return say`${unit.ref} cannot start${sync.blockedBy ? say`: it waits for ${sync.blockedBy}` : ""}.`;
  return say`${unit.ref} is stuck${place}${resource ? say`, waiting for ${resource.ref}` : ""}.`;
}

function judgeUnit(unit: Unit, tracker: Tracker): FindingDraft[] {
  const sync = tracker.read(syncOf, unit);
  if (!["running", "retrying", "blocked", "failed"].includes(sync.phase)) return [];
  const resource = stoppedAt(sync, tracker);
  const since = waitingSince(sync, resource, tracker);
  const patience = tracker.estate.config.stuckAfterSeconds * 1000;
  if (sync.phase !== "failed" && (since === undefined || !tracker.live.hasLasted(since, patience))) return [];
  const { cause, culprit, actual } = holderOf(unit, tracker);
  const controller = CONTROLLERS[unit.controller];
  const resume = controller.resumeAdvice(unit, sync);
  const explained = rootCauseOf(actual.evidence) !== undefined && actual.evidence.at(-1)?.ref !== unit.ref;
  const said =
    (resource && sync.results.get(resource)?.outcome !== "waiting" ? sync.results.get(resource)?.message : undefined) ??
    sync.message;
  const why =
    explained || !said
      ? capitalised(say`${isDown(actual) ? actual.summary : (actual.notice ?? actual.summary)}.`)
      : say`${controller.title} says: ${mention(unit.ref, sentence(said))}`;
  const queued = sync.queuedRevision && resume ? say` ${resume.advice}` : "";
  return [
    {
      when: "now",
      severity: "error",
      reason:
        sync.phase === "failed"
          ? "given-up"
          : sync.queuedRevision
            ? "fix-queued"
            : sync.phase === "running"
              ? "waiting"
              : sync.phase,
      unit,
      identity: "",
      cause,
      culprit,
      subjects: [unit.ref],
      message: headline(unit, sync, resource),
      detail: say`${why}${outlookOf(unit, sync)}${queued}`,
      since,
      evidence: actual.evidence,
      remedy: sync.queuedRevision
        ? resume
        : (thenResume(actual.remedy, sync.phase === "failed" ? resume : undefined) ?? resume),
    },
  ];
}

export const stuckSync: Rule = {
  id: "stuck-sync",
  traits: { title: "A sync has waited too long at one gate, or has given up." },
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
