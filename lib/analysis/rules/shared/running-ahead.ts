import { API_NEEDS } from "@/lib/analysis/needs/need";
import type { DeclaredOrder } from "@/lib/analysis/order/declared-order";
import type { Tracker } from "@/lib/analysis/status/cells";
import { observeResource, syncOf } from "@/lib/analysis/status/observation";
import { outageOf, shortfallsOf, type Shortfall } from "@/lib/analysis/status/shortfalls";
import { CLOCK_SLACK_MS, followsFrom } from "@/lib/analysis/status/upgrades";
import type { Structure } from "@/lib/analysis/structure/structure";
import { capitalised, providerPhrase, sidesOf } from "@/lib/analysis/wording/phrases";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Actual } from "@/lib/model/health";
import { conditionsOf, timeAt } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import { seenAhead, wentAt } from "./gate-times";

/** "Wave 1 went ahead while the cert-manager operator in wave 0 is not ready." */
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
    return after(createdAt) || (after(sync.startedAt) && result?.changed === true);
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

/** Whether the unit that orders the two let the consumer go, and not the consumer's unit by syncing on its own. */
function gateLetItGo(
  { need: { consumer }, offer, actual }: Shortfall,
  order: DeclaredOrder,
  tracker: Tracker,
): boolean {
  const { later, earlier, dependency } = order;
  if (dependency || !later || !earlier) return true;
  const outage = outageOf(offer.resource.ref, actual, tracker);
  if (isDown(actual) && !outage) return true;
  const gate = tracker.read(syncOf, later.unit);
  if (gate.isPartial && !gate.results.has(earlier)) return false;
  if (later === consumer) return true;
  if (isDown(actual) && outage?.since !== undefined) {
    const hasPassed = (gate.startedAt ?? 0) > outage.since && gate.results.has(later);
    return hasPassed || wentAt(order, consumer, outage.since + 2 * CLOCK_SLACK_MS, tracker) !== undefined;
  }
  const { startedAt } = tracker.read(syncOf, consumer.unit);
  if (startedAt === undefined || startedAt < (actual.firstReadyAt ?? 0)) return true;
  return gate.startedAt === undefined ? !outage : followsFrom(gate, startedAt);
}

/** An operator that flaps does not turn the early wave that waits for it into an outage. */
function isStillAhead(unit: Unit, { need: { consumer }, refused }: Shortfall, tracker: Tracker): boolean {
  const { startedAt = Infinity } = tracker.read(syncOf, consumer.unit);
  return (
    seenAhead(unit, consumer, tracker).some(({ seenAt }) => seenAt >= startedAt - CLOCK_SLACK_MS) &&
    (refused || isDown(tracker.read(observeResource, consumer).actual))
  );
}

/** The needs for an operator that a later wave has run ahead of. */
export function earlyShortfalls(unit: Unit, tracker: Tracker): Shortfall[] {
  const sync = tracker.read(syncOf, unit);
  const isRefused = (consumer: Resource) => sync.results.get(consumer)?.outcome === "refused";
  return tracker.read(shortfallsOf, unit).filter((shortfall) => {
    const { need, offer, order, actual, refused } = shortfall;
    if (
      !order?.providerFirst ||
      need.verdict === "deadlock" ||
      !(API_NEEDS.includes(need.type) || need.type === "declared")
    )
      return false;
    // A webhook that let the object in, or that refused it on its merits, was not missed.
    if (!refused && (need.type === "webhook" || isRefused(need.consumer))) return false;
    if (isStillAhead(unit, shortfall, tracker)) return true;
    const went = refused || wentWhileDown(need.consumer, offer.resource, actual, tracker);
    return went && gateLetItGo(shortfall, order, tracker);
  });
}
