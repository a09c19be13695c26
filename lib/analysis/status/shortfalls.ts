import { groupBy } from "@/lib/base/collections";
import type { Actual } from "@/lib/model/health";
import { WEBHOOK_KINDS } from "@/lib/model/kinds";
import { refKey, type Ref } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { API_NEEDS, type Need, type Offer } from "../needs/need";
import { apiActual } from "@/lib/kube/readiness/api";
import { isDown } from "@/lib/kube/readiness/verdict";
import { declaredOrder } from "../order/declared-order";
import { chosenProviderOf, type NeedMatch } from "../order/need-match";
import { tracked, type Cell, type Tracker } from "./cells";
import { syncOf } from "./observation";
import { serviceIn, wantOf } from "./refusals";
import { tracedNeed } from "./traced-needs";
import { actualOfResource } from "./unit-actual";

/** A need that is not met now, or whose consumer still stands refused for want of it. */
export interface Shortfall extends NeedMatch {
  /** Of the provider. */
  actual: Actual;
  refused: boolean;
}

/** Why none of a need's providers can meet it, if that is known. */
function unmetBecause(need: Need, tracker: Tracker): Actual | undefined {
  const { type, consumer, offers, registration } = need;
  const provider = tracker.read(actualOfResource, chosenProviderOf(need).offer.resource);
  if (type === "crd") {
    const api = apiActual(consumer.ref, consumer.version, tracker.live);
    return isDown(api) ? (isDown(provider) ? provider : api) : undefined;
  }
  const registered =
    registration && WEBHOOK_KINDS.includes(registration.kind)
      ? tracker.read(actualOfResource, registration)
      : undefined;
  if (registered?.state === "absent") return undefined;
  if (offers.every(({ resource }) => isDown(tracker.read(actualOfResource, resource)))) return provider;
  return registered && isDown(registered) ? registered : undefined;
}

/** An operator such as cert-manager runs as several workloads, and one that is ready does not stand in for another. */
function downPartOf({ type, offers }: Need, tracker: Tracker): Offer | undefined {
  if (type !== "operator") return undefined;
  const installs = groupBy(offers, ({ confidence, resource }) => (confidence === "catalog" ? resource.unit : resource));
  const down = [...installs.values()].map((parts) =>
    parts.find(({ resource }) => isDown(tracker.read(actualOfResource, resource))),
  );
  return down.every(Boolean) ? down[0] : undefined;
}

/** A refusal names a Service, which tells one webhook over the same kind from another. */
function blames(message: string | undefined, { resource }: Need["offers"][0]): boolean {
  const service = serviceIn(message);
  return (
    !service ||
    !resource.ref.namespace ||
    resource.ref.namespace === service.namespace ||
    !resource.kind.startsWith("apps/")
  );
}

export const shortfallsOf: Cell<Unit, Shortfall[]> = (unit, tracker) => {
  const sync = tracker.read(syncOf, unit);
  const needs = tracker.structure
    .needsOf(unit)
    .filter(
      ({ type, strength }) =>
        strength !== "tentative" && !["injector", "capability", "service", "first-pod", "depends-on"].includes(type),
    );
  const shortfalls: Shortfall[] = [];
  for (const shared of groupBy(needs, ({ offers }) => offers).values())
    for (const alike of groupBy(shared, ({ type, consumer }) =>
      API_NEEDS.includes(type) ? `${type} ${consumer.kind} ${consumer.version}` : type,
    ).values()) {
      const unmet = unmetBecause(alike[0], tracker);
      const downPart = unmet ? undefined : downPartOf(alike[0], tracker);
      for (const need of alike) {
        // A consumer that is ready can do without that part.
        if (downPart && isDown(tracker.read(actualOfResource, need.consumer))) {
          const order = declaredOrder(downPart.resource, need.consumer);
          const actual = tracker.read(actualOfResource, downPart.resource);
          shortfalls.push({ need, offer: downPart, order, actual, refused: false });
          continue;
        }
        const wanted = wantOf(need.consumer, sync) === need.type;
        if (!unmet && !wanted) continue;
        const { offer, order } = chosenProviderOf(need);
        const refused = wanted && blames(sync.results.get(need.consumer)?.message, offer);
        if (unmet || refused)
          shortfalls.push({
            need,
            offer,
            order,
            refused,
            actual: unmet ?? tracker.read(actualOfResource, offer.resource),
          });
      }
    }
  const explained = new Set(shortfalls.filter(({ refused }) => refused).map(({ need }) => need.consumer));
  for (const consumer of sync.results.keys()) {
    const traced = wantOf(consumer, sync) && !explained.has(consumer) ? tracedNeed(consumer, sync, tracker) : undefined;
    if (traced) shortfalls.push({ ...traced, ...chosenProviderOf(traced.need), refused: true });
  }
  return shortfalls;
};

const readyOperators = tracked(({ seen }) => seen.readyOperators);

/** When an operator that had been ready was lost, as its own status or the watching tells; undefined if it never was. */
export function outageOf(ref: Ref, actual: Actual, tracker: Tracker): { since?: number } | undefined {
  const seen = tracker.read(readyOperators, undefined).get(refKey(ref));
  const uid = tracker.live.get(ref)?.metadata.uid;
  // Under a new uid it is a new install.
  const wasSeenReady = seen !== undefined && (uid === undefined || seen.uid === uid);
  return actual.wasReady || wasSeenReady ? { since: actual.since ?? seen?.lostAt } : undefined;
}
