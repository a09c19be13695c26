import { addTo, memoize } from "@/lib/base/collections";
import { mention, say, type Message } from "@/lib/model/message";
import type { NeedReport } from "@/lib/model/report";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Need, NeedType, Offer } from "../needs/need";
import { chosenProviderOf } from "../order/need-match";
import type { Cell, Tracker } from "../status/cells";
import { holdersOf } from "@/lib/model/unit-tree";
import { VERDICTS } from "./unit-order";

/** A need as one unit's picture shows it: between its own nodes, or from a provider outside. */
export interface DrawnNeed {
  provider: Resource;
  consumer: Resource;
  offer: Offer;
  /** The worst of those that run between the two. */
  need: Need;
  all: Need[];
}

const WANTS: Record<NeedType, string> = {
  crd: "its CRD",
  operator: "the operator that reconciles it",
  webhook: "the server of a fail-closed webhook",
  injector: "the injector of its Pods",
  capability: "an API that its chart asks about",
  namespace: "its Namespace",
  object: "an object that it refers to",
  service: "a Service that it calls",
  "first-pod": "its first Pod",
  wait: "what it waits for",
  "depends-on": "its dependency",
  input: "an input",
  declared: "a provider",
};

export function whyOf({ need, offer }: DrawnNeed): Message {
  return say`${need.consumer.ref} needs ${need.wanted ?? WANTS[need.type]}: ${mention(offer.resource.ref, offer.evidence)}.`;
}

/** Needs by the units whose pictures show them: the consumer's own, and the one that holds both ends in different nodes. */
const needsByPicture: Cell<undefined, Map<Unit, Need[]>> = (_, { structure }) => {
  const pictures = new Map<Unit, Need[]>();
  const unitsAround = memoize((unit: Unit) => (unit.self ? holdersOf(unit.self).map((holder) => holder.unit) : []));
  for (const need of structure.needs) {
    const { unit } = need.consumer;
    const provider = chosenProviderOf(need).offer.resource.unit;
    if (need.consumer.wave.step >= 0) addTo(pictures, unit, need);
    const shared =
      provider === unit
        ? undefined
        : unitsAround(unit).find((outer) => outer === provider || unitsAround(provider).includes(outer));
    if (shared && !unitsAround(provider).includes(unit)) addTo(pictures, shared, need);
  }
  return pictures;
};

export const isAuthored = ({ type }: Need) => type === "depends-on";

const gravityOf = ({ verdict, moment }: Pick<NeedReport, "verdict" | "moment">) =>
  VERDICTS.indexOf(verdict) * 2 + (moment === "ready" ? 1 : 0);

export function drawnNeedsOf(unit: Unit, tracker: Tracker): DrawnNeed[] {
  const nodeFor = memoize(
    (resource: Resource) => holdersOf(resource).find((holder) => holder.unit === unit) ?? resource,
  );
  const drawn = new Map<Resource, DrawnNeed[]>();
  for (const need of tracker.read(needsByPicture, undefined).get(unit) ?? []) {
    const { offer } = chosenProviderOf(need);
    const provider = nodeFor(offer.resource);
    const consumer = nodeFor(need.consumer);
    if (provider === consumer) continue;
    // The CRDs that a package makes are a node of their own.
    const fromCrds = (candidate: Offer) => candidate.resource === provider && candidate.event === "served";
    const isAlike = (other: DrawnNeed) =>
      fromCrds(other.offer) === fromCrds(offer) && isAuthored(other.need) === isAuthored(need);
    const twin = drawn.get(consumer)?.find((other) => other.provider === provider && isAlike(other));
    if (!twin) addTo(drawn, consumer, { provider, consumer, offer, need, all: [need] });
    else {
      twin.all.push(need);
      if (gravityOf(need) < gravityOf(twin.need)) Object.assign(twin, { need, offer });
    }
  }
  return [...drawn.values()].flat();
}
