import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { actualOf } from "@/lib/kube/readiness/actual";
import { inspect } from "@/lib/kube/readiness/commands";
import { remedyFor } from "@/lib/kube/readiness/failures/failures";
import { PATIENCE } from "@/lib/kube/readiness/subject";
import { isDown, reported as quoted } from "@/lib/kube/readiness/verdict";
import { hasAvailablePod } from "@/lib/kube/readiness/workloads";
import { SERVER_KINDS } from "@/lib/model/kinds";
import { timeAt } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import { reportedWords } from "@/lib/model/names";
import { refKey, type Ref } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Tracker } from "../status/cells";
import { beganWithSync, lastingFaultsOf, type Fault } from "../status/lasting-faults";
import { observe, syncOf } from "../status/observation";
import { awaitsItsTurn, isUnwell, reportedOf } from "../status/reported";
import { shortfallsOf } from "../status/shortfalls";
import { unitActual } from "../status/unit-actual";
import { capitalised, sentence } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { rootCauseOf } from "./shared/root-cause";
import type { Diagnostic, Rule } from "./shared/rule";

const STATUS: Record<string, string> = {
  missing: "missing",
  "rollout-failed": "rollout failed, old version serving",
  "pods-failing": "some Pods fail",
  "source-failing": "source fails",
  "never-synced": "never synced",
  deleting: "being deleted",
};

/** Whether the unit has workloads, and none of them has a Pod that is available. */
function servesNothing(unit: Unit, tracker: Tracker): boolean {
  const { resources } = tracker.read(observe, unit);
  const servers = [...resources].filter(([{ kind, hook }]) => SERVER_KINDS.includes(kind) && !hook);
  const isDark = ([{ ref }, { actual }]: (typeof servers)[0]) =>
    isDown(actual) && !hasAvailablePod(tracker.live.get(ref));
  return servers.length > 0 && servers.every(isDark);
}

function controllerSays(unit: Unit, tracker: Tracker): Message {
  const reported = tracker.read(reportedOf, unit);
  const { title } = CONTROLLERS[unit.controller];
  return reported ? say`${title} says ${mention(unit.ref, reportedWords(reported))}.` : [];
}

function faultMessage(unit: Unit, [{ reason, actual, resource }, ...others]: [Fault, ...Fault[]], isDark: boolean) {
  if (reason === "missing")
    return say`${unit.ref} is missing ${resource.ref}${others.length > 0 ? ` and ${others.length} more` : ""}.`;
  if (reason === "rollout-failed" || reason === "pods-failing") return say`In ${unit.ref}, ${actual.summary}.`;
  return say`${unit.ref} ${isDark ? "serves nothing" : "is not well"}: ${actual.summary}.`;
}

function aboutResources(unit: Unit, tracker: Tracker): FindingDraft[] {
  const faults = lastingFaultsOf(unit, tracker);
  if (faults.length === 0) return [];
  // A sync that is under way may yet bring what its Pods lack.
  const sync = tracker.read(syncOf, unit);
  const isDark = servesNothing(unit, tracker) && !faults.every(({ since }) => beganWithSync(since, sync));
  const shortfalls = tracker.read(shortfallsOf, unit);
  const causeOf = ({ actual, resource }: Fault) => rootCauseOf(actual.evidence) ?? resource.ref;
  // One sync brings back all that is missing.
  const groups = groupBy(faults, (fault) => (fault.reason === "missing" ? "" : refKey(causeOf(fault))));
  return [...groups.values()].map((group): FindingDraft => {
    const [fault] = group;
    const { resource, actual, reason, since } = fault;
    const cause = causeOf(fault);
    const resync = say`Sync ${unit.ref} to create it again, or take it out of Git.`;
    return {
      when: "now",
      severity: isDark ? "error" : "warning",
      reason,
      unit,
      // A Pod's name changes while the incident lasts.
      identity: refKey(resource.ref),
      cause: cause.kind === "Pod" ? (actual.evidence.at(-2)?.ref ?? resource.ref) : cause,
      culprit: resource,
      alsoAtFault: shortfalls.filter(({ need }) => need.consumer === resource).map(({ offer }) => offer.resource.ref),
      subjects: [unit.ref, ...group.map((each) => each.resource)],
      message: faultMessage(unit, group, isDark),
      detail: controllerSays(unit, tracker),
      since,
      evidence: actual.evidence,
      remedy: reason === "missing" ? { advice: resync } : (actual.remedy ?? inspect(resource.ref, "Read its status.")),
    };
  });
}

/** A unit stays Ready at the last artifact of a source that fails, while no commit reaches it. */
function aboutSource(unit: Unit, tracker: Tracker): FindingDraft[] {
  const source = tracker.read(reportedOf, unit)?.source;
  const actual = source && actualOf(source, tracker.live);
  if (actual?.state !== "failed") return [];
  return [
    {
      when: "now",
      severity: "warning",
      reason: "source-failing",
      unit,
      cause: rootCauseOf(actual.evidence) ?? source,
      subjects: [unit.ref],
      message: capitalised(say`${actual.summary}.`),
      detail: say`No change reaches ${unit.ref} until that is mended.`,
      since: actual.since,
      evidence: actual.evidence,
      remedy: actual.remedy,
    },
  ];
}

type OwnTrouble = Pick<FindingDraft, "reason" | "message" | "since"> & { clause: Message; isUndated?: boolean };

/** What is wrong with the unit itself, where no object in it explains the controller's word. */
function ownTrouble(unit: Unit, tracker: Tracker): OwnTrouble | undefined {
  const { live, estate } = tracker;
  const reported = tracker.read(reportedOf, unit);
  const sync = tracker.read(syncOf, unit);
  if (!reported) return undefined;
  const hasLasted = (since?: number) =>
    since !== undefined && live.hasLasted(since, estate.config.stuckAfterSeconds * 1000);
  const createdAt = timeAt(live.get(unit.ref), "metadata", "creationTimestamp");
  if (sync.phase === "never" && reported.means !== "failed" && !awaitsItsTurn(unit, tracker)) {
    const isAdoptedByHand = !unit.automated && reported.means === "out-of-sync";
    if (isUnwell(reported) || (!isAdoptedByHand && hasLasted(createdAt)))
      return {
        reason: "never-synced",
        message: say`${unit.ref} has never been synced.`,
        clause: say`has never been synced`,
        since: createdAt,
      };
  }
  // Not every version dates its health. What a sync has set moving has moved since that sync.
  const movingSince = reported.since ?? (reported.routine ? undefined : sync.finishedAt);
  const isStalled = reported.means === "moving" && sync.phase === "succeeded" && hasLasted(movingSince);
  if (!isUnwell(reported) && !(isStalled && !tracker.read(unitActual, unit).actual.updating)) return undefined;
  const { title } = CONTROLLERS[unit.controller];
  const words = mention(unit.ref, reported.error ?? reported.health);
  const said = reported.message ? say`: ${mention(unit.ref, sentence(reported.message))}` : ".";
  return {
    reason: isStalled ? "stalled" : "reported",
    message: reported.error
      ? say`${title} reports ${words} on ${unit.ref}${said}`
      : say`${title} says that ${unit.ref} is ${isStalled ? "still " : ""}${words}${said}`,
    isUndated: isStalled && reported.since === undefined,
    clause: reported.message ? quoted(unit.ref, reported.error ?? reported.health, reported.message) : say`is ${words}`,
    since: reported.since,
  };
}

function aboutItself(unit: Unit, tracker: Tracker): FindingDraft[] {
  const trouble = ownTrouble(unit, tracker);
  if (!trouble) return [];
  const { clause, isUndated, ...told } = trouble;
  const undated = isUndated ? " It does not say since when, and its last sync is long over." : "";
  const error = tracker.read(reportedOf, unit)?.message;
  const at = { reporter: unit.ref, applier: unit.controller };
  const state = trouble.reason === "reported" ? "failed" : "progressing";
  const blind = tracker.live.isConnected(unit.cluster)
    ? ""
    : " Its destination is not connected, so Wavegate cannot see why.";
  const isManual = trouble.reason === "never-synced" && !unit.automated;
  return [
    {
      when: "now",
      severity: !isManual && trouble.reason !== "stalled" && servesNothing(unit, tracker) ? "error" : "warning",
      unit,
      identity: "",
      cause: unit.ref,
      subjects: [unit.ref],
      detail: say`${controllerSays(unit, tracker)}${undated}${blind}`,
      uncertain: isUndated || undefined,
      remedy: isManual
        ? { advice: say`It does not sync by itself. Sync it, or delete it.` }
        : remedyFor(error, "sync", at, inspect(unit.ref, "Read what its controller reports.")),
      evidence: [{ ref: unit.ref, state, summary: clause }],
      ...told,
    },
  ];
}

function aboutDeletion(unit: Unit, since: number, { live }: Tracker): FindingDraft[] {
  if (!live.hasLasted(since, PATIENCE.install)) return [];
  const { summary, evidence, remedy } = actualOf(unit.ref, live);
  const about = { unit, identity: "", cause: unit.ref, subjects: [unit.ref], since, evidence, remedy };
  return [{ when: "now", severity: "warning", reason: "deleting", message: say`${summary}.`, ...about }];
}

function judgeUnit(unit: Unit, tracker: Tracker): FindingDraft[] {
  const object = tracker.live.get(unit.ref);
  if (!object) return [];
  const deletedAt = timeAt(object, "metadata", "deletionTimestamp");
  if (deletedAt !== undefined) return aboutDeletion(unit, deletedAt, tracker);
  const explained = [...aboutResources(unit, tracker), ...aboutSource(unit, tracker)];
  return explained.length > 0 ? explained : aboutItself(unit, tracker);
}

/** The objects that a finding speaks of, other than its own unit. */
function objectsOf({ finding, draft }: Diagnostic): string[] {
  const faulty = (finding.evidence ?? []).filter(({ state }) => state !== "ready").map(({ ref }) => ref);
  const refs: (Ref | undefined)[] = [finding.cause, draft.culprit?.ref, ...finding.subjects, ...faulty];
  const own = draft.unit && refKey(draft.unit.ref);
  return [...refs, ...(draft.alsoAtFault ?? [])].flatMap((ref) => (ref && refKey(ref) !== own ? refKey(ref) : []));
}

const unitsOf = ({ draft: { unit, culprit, alsoAbout = [], order } }: Diagnostic) =>
  [unit, culprit?.unit, order?.later?.unit, ...alsoAbout].filter((each) => each !== undefined);

/** Says which findings of this rule would only repeat another. */
function yieldsTo(alarms: readonly Diagnostic[]): (own: Diagnostic) => boolean {
  const others = alarms.filter(({ rule }) => rule !== unhealthy);
  const named = new Set(others.flatMap(objectsOf));
  const stopped = new Set(others.flatMap(({ finding }) => finding.subjects.map(refKey)));
  for (const { draft, rule, finding } of others)
    if (draft.unit && (rule.holdsUp === "later-waves" || (rule.traits.isLostRace && finding.severity === "error")))
      stopped.add(refKey(draft.unit.ref));
  const involved = new Set(others.flatMap(unitsOf));
  // A unit's health is that of the units inside it, so a finding there explains the controller's word on all above.
  const explained = new Set(
    alarms.flatMap((alarm) =>
      unitsOf(alarm).flatMap((unit) => lineageOf(unit).slice(alarm.rule === unhealthy ? 1 : 0)),
    ),
  );
  return (own) => {
    const { unit, reason, identity } = own.draft;
    if (!unit || stopped.has(refKey(unit.ref))) return true;
    if (identity === "") return explained.has(unit);
    // One source feeds many units, and a finding about it elsewhere would leave them green.
    if (reason === "source-failing" && !involved.has(unit)) return false;
    return objectsOf(own).some((key) => named.has(key));
  };
}

export const unhealthy: Rule = {
  id: "unhealthy",
  traits: { title: "A unit is not well, and no other rule explains it." },
  status: ({ finding: { reason = "", severity } }) =>
    STATUS[reason] ?? (severity === "error" ? "serves nothing" : "not healthy"),
  unitState: ({ reason }) => (reason === "rollout-failed" ? reason : undefined),
  judgeUnit,
  yieldsTo,
};
