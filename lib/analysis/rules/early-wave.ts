import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { SeenEarlyWave } from "@/lib/model/estate";
import { timeAt } from "@/lib/model/kube";
import { say, durationText } from "@/lib/model/message";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { weakLinkOf, declaredOrder } from "../order/declared-order";
import { matchOf } from "../order/need-match";
import { tracked, type Tracker, type Cell } from "../status/cells";
import { syncOf } from "../status/observation";
import { outageOf } from "../status/shortfalls";
import { actualOfResource } from "../status/unit-actual";
import { waveName } from "../wording/phrases";
import type { FindingDraft } from "./shared/finding-draft";
import { beliefAgainst, outlookOf, refusedCount, thenResume } from "./shared/live-phrases";
import { aboutGroup, groupByCause, causeOf } from "./shared/need-groups";
import { RACE_FIXES } from "./shared/order-fixes";
import type { Rule } from "./shared/rule";
import { CLOCK_SLACK_MS, earlyShortfalls, wentAhead, wentWhileDown } from "./shared/running-ahead";

/** A later wave that went ahead of an operator which it needs. */
function aheadOfNeeds(unit: Unit, tracker: Tracker): FindingDraft[] {
  const sync = tracker.read(syncOf, unit);
  return groupByCause(earlyShortfalls(unit, tracker), ({ refused }) => (refused ? 0 : 1)).flatMap(
    (group): FindingDraft[] => {
      const [{ need, offer, order, actual }] = group.matches;
      if (!order) return [];
      const refused = new Set(group.matches.filter((match) => match.refused).map((match) => match.need.consumer)).size;
      const guess = offer.confidence === "guess" && refused === 0;
      const down = isDown(actual);
      const state = down ? "is not ready" : "was not ready";
      const cause = down
        ? beliefAgainst(actual, weakLinkOf(order), tracker)
        : say`${actual.state === "ready" ? "It is ready now, but the wave has not been applied yet." : "Its state is unknown."}`;
      const resume = CONTROLLERS[unit.controller].resumeAdvice(unit, sync);
      return [
        {
          ...aboutGroup(group, "leak", tracker.structure),
          when: "now",
          severity: guess ? "warning" : "error",
          uncertain: guess,
          message: wentAhead(order, need.consumer, offer.resource, tracker.structure, state),
          detail: say`${cause}${refusedCount(refused)}${outlookOf(unit, sync)}`,
          since:
            Math.max(sync.startedAt ?? 0, outageOf(offer.resource.ref, actual, tracker)?.since ?? 0) || actual.since,
          evidence: actual.evidence,
          remedy: thenResume(down ? actual.remedy : undefined, sync.phase === "failed" ? resume : undefined) ?? resume,
        },
      ];
    },
  );
}

/** With no known need, an operator that is merely starting is not worth an alarm. */
const GRACE_MS = 30_000;

const operatorsIn: Cell<Resource, Resource[]> = (resource, tracker) => {
  if (!resource.child) return tracker.structure.operators.has(resource) ? [resource] : [];
  return resourcesOf(resource.child)
    .filter((inner) => inner.child || tracker.structure.operators.has(inner))
    .flatMap((inner) => tracker.read(operatorsIn, inner));
};

/** A later wave that went ahead of an operator which, as far as is known, it does not need. */
function aheadWithoutNeed(unit: Unit, tracker: Tracker): FindingDraft[] {
  const lastStep = unit.waves.at(-1)?.step ?? 0;
  const { structure, live } = tracker;
  const holders = resourcesOf(unit).filter(
    (resource) => resource.wave.step < lastStep && (resource.child || structure.operators.has(resource)),
  );
  return holders.flatMap((holder): FindingDraft[] => {
    const operator = tracker
      .read(operatorsIn, holder)
      .find((candidate) => isDown(tracker.read(actualOfResource, candidate)));
    if (!operator) return [];
    const actual = tracker.read(actualOfResource, operator);
    const since = actual.since ?? tracker.read(actualOfResource, holder).since;
    if (since === undefined || !live.hasLasted(since, GRACE_MS)) return [];
    const waits = (resource: Resource) =>
      structure.needsOf(unit).some(({ type, consumer }) => type === "wait" && consumer.wave === resource.wave);
    const ahead = resourcesOf(unit).filter(
      (resource) =>
        resource.wave.step > holder.wave.step &&
        !resource.wave.onlyOnFailure &&
        wentWhileDown(resource, operator, actual, tracker),
    );
    // A wave that holds a Job which waits for the operator is meant to start early.
    const [first] = ahead.length > 0 ? ahead.filter((resource) => !waits(resource)) : [];
    const order = first && declaredOrder(operator, first);
    if (!first || !order?.providerFirst) return [];
    return [
      {
        when: "now",
        severity: "warning",
        reason: "no-known-need",
        unit,
        cause: causeOf(operator, unit),
        culprit: operator,
        order,
        subjects: ahead,
        message: wentAhead(order, first, operator, structure, "is not ready"),
        detail: say`${beliefAgainst(actual, weakLinkOf(order), tracker)} Nothing in the later wave is known to need it.`,
        since,
        evidence: actual.evidence,
        remedy: actual.remedy,
      },
    ];
  });
}

/** How long an early wave that has ended is still worth a note. */
export const REMEMBERED_MS = 24 * 3_600_000;

const seenWaves = tracked(({ seen }) => seen.earlyWaves);

const seenWavesOf: Cell<Unit, SeenEarlyWave[]> = (unit, tracker) =>
  [...tracker.read(seenWaves, undefined).values()].filter((wave) => wave.unit === unit.id);

/** The early waves that an earlier analysis saw while they went on. */
function seenWhileWatching(unit: Unit, tracker: Tracker): FindingDraft[] {
  return tracker.read(seenWavesOf, unit).map(({ cause, subjects, message, id, seenAt }) => ({
    when: "now",
    severity: "note",
    reason: "ended",
    unit,
    cause,
    subjects,
    id,
    message: message.map((part) => (typeof part === "string" ? part.replace("is not ready", "was not ready") : part)),
    detail: say`It is over, and it can happen again on the next install.`,
    since: seenAt,
  }));
}

/** Creation times before an operator's first readiness suggest a race, but cannot prove one. */
function suggestedByTimestamps(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { live, structure } = tracker;
  const createdAt = (ref: Unit["ref"]) => timeAt(live.get(ref), "metadata", "creationTimestamp") ?? NaN;
  const needs = structure.needsOf(unit).filter(({ type }) => type === "operator");
  const early = [...groupBy(needs, ({ offers }) => offers)].flatMap(([[{ resource }], group]) => {
    const { state, firstReadyAt } = tracker.read(actualOfResource, resource);
    if (state !== "ready" || firstReadyAt === undefined || live.hasLasted(firstReadyAt, REMEMBERED_MS)) return [];
    const between = group.filter(
      ({ consumer }) =>
        createdAt(consumer.ref) >= createdAt(resource.ref) && createdAt(consumer.ref) < firstReadyAt - CLOCK_SLACK_MS,
    );
    return between
      .map((need) => ({ ...matchOf(need), lead: firstReadyAt - createdAt(need.consumer.ref) }))
      .filter(({ order }) => order?.providerFirst);
  });
  return groupByCause(early).flatMap((group): FindingDraft[] => {
    const [{ need, offer, order, lead }] = group.matches;
    if (!order) return [];
    const message = wentAhead(order, need.consumer, offer.resource, structure, "was not ready", "possibly went");
    const detail = say`${need.consumer.ref} was created ${durationText(lead)} before the operator was first ready. Only timestamps say so.`;
    return [
      {
        ...aboutGroup(group, "leak", tracker.structure),
        when: "now",
        severity: "note",
        reason: "ended",
        uncertain: true,
        message,
        detail,
        since: createdAt(need.consumer.ref),
      },
    ];
  });
}

export const earlyWave: Rule = {
  id: "early-wave",
  traits: {
    title: "A later wave went ahead while an earlier operator was not ready.",
    fixes: RACE_FIXES,
    isLostRace: true,
    runsAhead: true,
  },
  status: ({ draft: { order } }, unit) =>
    order?.later?.unit === unit && !order.dependency ? `${waveName(order.later.wave)} ran ahead` : "ran ahead",
  // The last two judges note early waves that are over. One that goes on has the same id, and outranks its note.
  judgeUnit: (unit, tracker) =>
    [aheadOfNeeds, aheadWithoutNeed, seenWhileWatching, suggestedByTimestamps].flatMap((judge) => judge(unit, tracker)),
  silences(own) {
    const errors = own.filter(({ finding }) => finding.severity === "error");
    const overtaken = new Set(errors.flatMap(({ draft }) => [draft.culprit, draft.order?.earlier]));
    return ({ draft: { reason, culprit, order } }) =>
      reason === "no-known-need" && (overtaken.has(culprit) || overtaken.has(order?.earlier));
  },
  holdsUp: "later-waves",
  story: { precedence: 10 },
};
