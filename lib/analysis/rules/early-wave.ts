import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Actual } from "@/lib/model/health";
import { say, durationText } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { weakLinkOf, declaredOrder, type DeclaredOrder } from "../order/declared-order";
import { matchOf } from "../order/need-match";
import type { Tracker, Cell } from "../status/cells";
import { syncOf } from "../status/observation";
import { outageOf } from "../status/shortfalls";
import { actualOfResource } from "../status/unit-actual";
import { CLOCK_SLACK_MS, createdAt } from "../status/upgrades";
import { waveName } from "../wording/phrases";
import { findingId, type FindingDraft } from "./shared/finding-draft";
import { seenWavesOf, wentAt } from "./shared/gate-times";
import { beliefAgainst, outlookOf, refusedCount, thenResume } from "./shared/live-phrases";
import { aboutGroup, groupByCause, causeOf } from "./shared/need-groups";
import { RACE_FIXES } from "./shared/order-fixes";
import { pastNeededUpgrades, pastOtherUpgrades } from "./shared/past-upgrades";
import type { Rule } from "./shared/rule";
import { staleGate } from "./stale-gate";
import { earlyShortfalls, wentAhead, wentWhileDown } from "./shared/running-ahead";

interface Race {
  order: DeclaredOrder;
  consumer: Resource;
  provider: Resource;
  actual: Actual;
}

/** When the wave went. That stands through retries and new syncs for as long as the operator has not recovered. */
function sinceOf(unit: Unit, identity: string, { order, consumer, provider, actual }: Race, tracker: Tracker) {
  const { startedAt } = tracker.read(syncOf, consumer.unit);
  const lostAt = outageOf(provider.ref, actual, tracker)?.since;
  const id = findingId("early-wave", unit, identity);
  const seen = tracker.read(seenWavesOf, unit).find((wave) => wave.id === id);
  const installedAt = createdAt((order.earlier ?? provider).ref, tracker) ?? 0;
  const notBefore = isDown(actual) ? (lostAt ?? (actual.wasReady ? startedAt : installedAt)) : undefined;
  if (seen?.since !== undefined && seen.seenAt >= Math.min(startedAt ?? Infinity, notBefore ?? Infinity))
    return seen.since;
  // Once the operator is back, only the sync that it refused is known to have met the trouble.
  const gateStart = order.later && !order.dependency ? tracker.read(syncOf, order.later.unit).startedAt : undefined;
  const went = wentAt(order, consumer, notBefore ?? gateStart ?? startedAt ?? 0, tracker);
  return went ?? (Math.max(startedAt ?? 0, lostAt ?? 0) || actual.since);
}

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
      const resume = CONTROLLERS[unit.controller].resumeAdvice(unit, sync, down);
      return [
        {
          ...aboutGroup(group, "leak", tracker.structure),
          when: "now",
          severity: guess ? "warning" : "error",
          uncertain: guess,
          message: wentAhead(order, need.consumer, offer.resource, tracker.structure, state),
          detail: say`${cause}${refusedCount(refused)}${outlookOf(unit, sync)}`,
          since: sinceOf(
            unit,
            group.key,
            { order, consumer: need.consumer, provider: offer.resource, actual },
            tracker,
          ),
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
    const cause = causeOf(operator, unit);
    return [
      {
        when: "now",
        severity: "warning",
        reason: "no-known-need",
        unit,
        cause,
        culprit: operator,
        order,
        subjects: ahead,
        message: wentAhead(order, first, operator, structure, "is not ready"),
        detail: say`${beliefAgainst(actual, weakLinkOf(order), tracker)} Nothing in the later wave is known to need it.`,
        since: sinceOf(unit, refKey(cause), { order, consumer: first, provider: operator, actual }, tracker),
        evidence: actual.evidence,
        remedy: actual.remedy,
      },
    ];
  });
}

/** How long an early wave that has ended is still worth a note. */
export const REMEMBERED_MS = 24 * 3_600_000;

/** The early waves that an earlier analysis saw while they went on. */
function seenWhileWatching(unit: Unit, tracker: Tracker): FindingDraft[] {
  return tracker.read(seenWavesOf, unit).map(({ cause, subjects, message, id, reason, seenAt, since = seenAt }) => ({
    when: "now",
    severity: "note",
    reason: "ended",
    unit,
    cause,
    subjects,
    id,
    message: message.map((part) => (typeof part === "string" ? part.replace("is not ready", "was not ready") : part)),
    detail: say`It is over, and it can happen again on the next ${reason === "upgrade" ? "upgrade" : "install"}.`,
    since,
  }));
}

/** Creation times before an operator's first readiness suggest a race, but cannot prove one. */
function suggestedByTimestamps(unit: Unit, tracker: Tracker): FindingDraft[] {
  const { live, structure } = tracker;
  const bornAt = (ref: Unit["ref"]) => createdAt(ref, tracker) ?? NaN;
  const needs = structure.needsOf(unit).filter(({ type }) => type === "operator");
  const early = [...groupBy(needs, ({ offers }) => offers)].flatMap(([[{ resource }], group]) => {
    const { state, firstReadyAt } = tracker.read(actualOfResource, resource);
    if (state !== "ready" || firstReadyAt === undefined || live.hasLasted(firstReadyAt, REMEMBERED_MS)) return [];
    const between = group.filter(
      ({ consumer }) =>
        bornAt(consumer.ref) >= bornAt(resource.ref) && bornAt(consumer.ref) < firstReadyAt - CLOCK_SLACK_MS,
    );
    return between
      .map((need) => ({ ...matchOf(need), lead: firstReadyAt - bornAt(need.consumer.ref) }))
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
        since: bornAt(need.consumer.ref),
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
    order?.later?.unit === unit && order.later.wave.numberedByAuthor
      ? `${waveName(order.later.wave)} started too early`
      : "started too early",
  // The last two judges note early waves that are over. One that goes on has the same id, and outranks its note.
  judgeUnit: (unit, tracker) => [
    ...aheadOfNeeds(unit, tracker),
    ...pastNeededUpgrades(unit, tracker),
    ...aheadWithoutNeed(unit, tracker),
    ...pastOtherUpgrades(unit, GRACE_MS, tracker),
    ...seenWhileWatching(unit, tracker),
    ...suggestedByTimestamps(unit, tracker),
  ],
  silences(own) {
    const errors = own.filter(({ finding }) => finding.severity === "error");
    const overtaken = new Set(errors.flatMap(({ draft }) => [draft.culprit, draft.order?.earlier]));
    const current = own.filter(({ finding }) => finding.severity !== "note");
    const gatesOf = (some: typeof own) => new Set(some.map(({ draft }) => draft.order?.earlier));
    const leaking = gatesOf(current);
    const toldBetter = gatesOf(current.filter(({ draft }) => draft.problems || draft.reason !== "upgrade"));
    return ({ rule, draft: { reason, culprit, order, problems } }) => {
      // A weak gate that the cluster bears out is told as the early wave that it let through.
      if (rule !== earlyWave) return rule === staleGate && leaking.has(order?.earlier);
      if (reason === "upgrade") return !problems && toldBetter.has(order?.earlier);
      return reason === "no-known-need" && (overtaken.has(culprit) || overtaken.has(order?.earlier));
    };
  },
  holdsUp: "later-waves",
  story: { precedence: 10 },
};
