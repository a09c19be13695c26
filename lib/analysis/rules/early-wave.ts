import type { Actual } from "@/lib/model/health";
import { conditionsOf, timeAt } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import { API_NEEDS } from "../needs/need";
import { weakLinkOf, type DeclaredOrder } from "../order/declared-order";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Tracker } from "../status/cells";
import { observeResource, syncOf } from "../status/observation";
import { outageOf, shortfallsOf, type Shortfall } from "../status/shortfalls";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { beliefAgainst, outlookOf, refusedCount, thenResume } from "./live-phrases";
import { aboutGroup, groupByCause } from "./need-groups";
import { capitalised, providerPhrase, sidesOf } from "./phrases";

/** Timestamps have whole seconds, and come from different clocks. */
export const CLOCK_SLACK_MS = 2000;

export function wentAhead(
  order: DeclaredOrder,
  consumer: Resource,
  provider: Resource,
  structure: Structure,
  state: string,
  verb = "went",
): Message {
  const { first, second } = sidesOf(order, consumer);
  return capitalised(say`${second} ${verb} ahead while ${providerPhrase(provider, structure)} in ${first} ${state}.`);
}

/** Whether a resource was applied or tried while the provider was down, and not merely before it broke. */
export function wentWhileDown(consumer: Resource, provider: Resource, actual: Actual, tracker: Tracker): boolean {
  const sync = tracker.read(syncOf, consumer.unit);
  const result = sync.results.get(consumer);
  const observed = tracker.read(observeResource, consumer);
  if (!result && !observed.exists) return false;
  const live = tracker.live.get(consumer.ref);
  const createdAt = timeAt(live, "metadata", "creationTimestamp");
  const outage = outageOf(provider.ref, actual, tracker);
  if (outage) {
    const after = (time: number | undefined) =>
      time !== undefined && outage.since !== undefined && time > outage.since + CLOCK_SLACK_MS;
    return after(createdAt) || (after(sync.startedAt) && /\b(created|configured)$/.test(result?.message ?? ""));
  }
  // Something that is older than the operator, or that the operator has already made ready, did not run ahead of it.
  const installedAt = timeAt(
    tracker.live.get(provider.inferred ? provider.unit.ref : provider.ref),
    "metadata",
    "creationTimestamp",
  );
  const older = createdAt !== undefined && installedAt !== undefined && createdAt < installedAt - CLOCK_SLACK_MS;
  const isItsKind = tracker.structure.operators.get(provider)?.groups.includes(consumer.ref.group);
  const served = isItsKind && observed.actual.state === "ready" && live !== undefined && conditionsOf(live).length > 0;
  return !older && !served;
}

/** The needs for an operator that a later wave has run ahead of. */
export function earlyShortfalls(unit: Unit, tracker: Tracker): Shortfall[] {
  const sync = tracker.read(syncOf, unit);
  const isRefused = (consumer: Resource) => sync.results.get(consumer)?.outcome === "refused";
  return tracker.read(shortfallsOf, unit).filter(({ need, offer, order, actual, refused }) => {
    if (
      !order?.providerFirst ||
      need.verdict === "deadlock" ||
      !(API_NEEDS.includes(need.type) || need.type === "declared")
    )
      return false;
    // A webhook that let the object in, or that refused it on its merits, was not missed.
    if (need.type === "webhook" || isRefused(need.consumer)) return refused;
    return refused || wentWhileDown(need.consumer, offer.resource, actual, tracker);
  });
}

export function earlyWave(unit: Unit, tracker: Tracker): Draft[] {
  const sync = tracker.read(syncOf, unit);
  return groupByCause(earlyShortfalls(unit, tracker), ({ refused }) => (refused ? 0 : 1)).flatMap((group): Draft[] => {
    const [{ need, offer, order, actual }] = group.readings;
    if (!order) return [];
    const refused = new Set(group.readings.filter((reading) => reading.refused).map((reading) => reading.need.consumer))
      .size;
    const guess = offer.confidence === "guess" && refused === 0;
    const down = isDown(actual);
    const state = down ? "is not ready" : "was not ready";
    const cause = down
      ? beliefAgainst(actual, weakLinkOf(order), tracker)
      : say`${actual.state === "ready" ? "It is ready now, but the wave has not been applied yet." : "Its state is unknown."}`;
    const resume = CONTROLLERS[unit.controller].resumeAdvice(unit, sync);
    return [
      {
        ...aboutGroup(group, "leaky-gate", tracker.structure),
        rule: "early-wave",
        when: "now",
        severity: guess ? "warning" : "error",
        uncertain: guess,
        message: wentAhead(order, need.consumer, offer.resource, tracker.structure, state),
        detail: say`${cause}${refusedCount(refused)}${outlookOf(unit, sync)}`,
        since: Math.max(sync.startedAt ?? 0, outageOf(offer.resource.ref, actual, tracker)?.since ?? 0) || actual.since,
        evidence: actual.evidence,
        remedy: thenResume(down ? actual.remedy : undefined, sync.phase === "failed" ? resume : undefined) ?? resume,
      },
    ];
  });
}
