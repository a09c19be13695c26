import { groupBy } from "@/lib/base/collections";
import type { SeenEarlyWave } from "@/lib/model/estate";
import { timeAt } from "@/lib/model/kube";
import { durationText, say } from "@/lib/model/message";
import type { Unit } from "@/lib/model/unit";
import { tracked, type Cell, type Tracker } from "../status/cells";
import { actualOfResource } from "../status/unit-actual";
import type { Draft } from "./draft";
import { CLOCK_SLACK_MS, wentAhead } from "./early-wave";
import { aboutGroup, groupByCause, readingOf } from "./need-groups";

/** How long an early wave that has ended is still worth a note. */
export const REMEMBERED_MS = 24 * 3_600_000;

const seenWaves = tracked(({ seen }) => seen.earlyWaves);

const seenWavesOf: Cell<Unit, SeenEarlyWave[]> = (unit, tracker) =>
  [...tracker.read(seenWaves, undefined).values()].filter((wave) => wave.unit === unit.id);

function seenWhileWatching(unit: Unit, tracker: Tracker): Draft[] {
  return tracker.read(seenWavesOf, unit).map(({ cause, subjects, message, id, seenAt }) => ({
    rule: "early-wave",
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
function suggestedByTimestamps(unit: Unit, tracker: Tracker): Draft[] {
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
      .map((need) => ({ ...readingOf(need), lead: firstReadyAt - createdAt(need.consumer.ref) }))
      .filter(({ order }) => order?.providerFirst);
  });
  return groupByCause(early).flatMap((group): Draft[] => {
    const [{ need, offer, order, lead }] = group.readings;
    if (!order) return [];
    const message = wentAhead(order, need.consumer, offer.resource, structure, "was not ready", "possibly went");
    const detail = say`${need.consumer.ref} was created ${durationText(lead)} before the operator was first ready. Only timestamps say so.`;
    return [
      {
        ...aboutGroup(group, "leaky-gate", tracker.structure),
        rule: "early-wave",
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

/** Early waves that are over. While one is going on, it has the same id and outranks its note. */
export function earlyWavePast(unit: Unit, tracker: Tracker): Draft[] {
  return [...seenWhileWatching(unit, tracker), ...suggestedByTimestamps(unit, tracker)];
}
