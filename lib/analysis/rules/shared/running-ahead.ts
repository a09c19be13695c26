import { API_NEEDS } from "@/lib/analysis/needs/need";
import type { DeclaredOrder } from "@/lib/analysis/order/declared-order";
import type { Tracker } from "@/lib/analysis/status/cells";
import { observeResource, syncOf } from "@/lib/analysis/status/observation";
import { outageOf, shortfallsOf, type Shortfall } from "@/lib/analysis/status/shortfalls";
import type { Structure } from "@/lib/analysis/structure/structure";
import { capitalised, providerPhrase, sidesOf } from "@/lib/analysis/wording/phrases";
import type { Actual } from "@/lib/model/health";
import { conditionsOf, timeAt } from "@/lib/model/kube";
import { say, type Message } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";

/** Timestamps have whole seconds, and come from different clocks. */
export const CLOCK_SLACK_MS = 2000;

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
