import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import type { OrderProblem } from "@/lib/model/controller";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { refKey, type Ref } from "@/lib/model/ref";
import type { Resource, Unit, Wave } from "@/lib/model/unit";
import { API_NEEDS, MOMENTS, type Need, type Offer, type Offers } from "../needs/need";
import { declaredOrder, weakLinkOf, type DeclaredOrder } from "../order/declared-order";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { consumingUnit, type Structure } from "../structure/structure";
import { writtenRef, type Draft } from "./draft";
import { needsInTurn } from "./mutual-needs";

/** The provider that the author most likely meant for a need, and the order written between them. */
export interface Choice {
  offer: Offer;
  order?: DeclaredOrder;
}

export interface Reading extends Choice {
  need: Need;
}

const choices = new WeakMap<Offers, Map<Wave | Resource, Choice>>();

export function choiceOf({ offers, consumer }: Need): Choice {
  let known = choices.get(offers);
  if (!known) choices.set(offers, (known = new Map()));
  const place = consumer.child ? consumer : consumer.wave;
  let choice = known.get(place);
  if (!choice) {
    const all = offers.map((offer): Choice => ({ offer, order: declaredOrder(offer.resource, consumer) }));
    const closeness = ({ offer, order }: Choice) =>
      order?.providerFirst ? 0 : offer.resource.unit === consumer.unit ? 1 : order ? 3 : 2;
    choice = all.reduce((best, candidate) => (closeness(candidate) < closeness(best) ? candidate : best));
    known.set(place, choice);
  }
  return choice;
}

export function readingOf(need: Need): Reading {
  const { offer, order } = choiceOf(need);
  return { need, offer, order };
}

const isInstallPart = ({ kind }: Resource) => kind === KIND.crd || SERVER_KINDS.includes(kind);

/** The provider as the user wrote it. Seen from outside, the parts of a chart are its unit. */
export function causeOf(provider: Resource, from?: Unit): Ref {
  return provider.chart && isInstallPart(provider) && provider.unit !== from ? provider.unit.ref : writtenRef(provider);
}

/** The CRDs and the workloads of one install are one cause. */
function causeKeyOf({ need, offer: { resource } }: Reading): string {
  const cause = causeOf(resource, consumingUnit(need));
  // One unit may install several operators, each from a chart of its own.
  if (resource.inferred && resource.unit === need.consumer.unit)
    return `${resource.unit.id} ${resource.inferred.operator}`;
  const { group } = need.consumer.ref;
  const ofAnInstall =
    cause === resource.ref && isInstallPart(resource) && API_NEEDS.includes(need.type) && !isKubernetesGroup(group);
  return ofAnInstall ? `${resource.unit.id} ${group}` : refKey(cause);
}

export interface NeedGroup<Item extends Reading = Reading> {
  unit: Unit;
  key: string;
  /** Worst first. */
  readings: [Item, ...Item[]];
}

/** Stable, and linear: there are only a few weights. */
function sortedBy<Item>(items: readonly [Item, ...Item[]], weight: (item: Item) => number): [Item, ...Item[]] {
  const buckets = [...groupBy(items, weight)].sort(([a], [b]) => a - b).map(([, bucket]) => bucket);
  return ([] as Item[]).concat(...buckets) as [Item, ...Item[]];
}

/** One group for each cause and consuming unit. `rank` orders the needs inside it, lowest first. */
export function groupByCause<Item extends Reading>(
  readings: readonly Item[],
  rank: (reading: Item) => number = () => 0,
): NeedGroup<Item>[] {
  const weight = (reading: Item) =>
    rank(reading) * 100 +
    (reading.need.moment === "ready" ? 20 : 0) +
    (reading.offer.resource.kind === KIND.crd ? 10 : 0) +
    MOMENTS.indexOf(reading.need.moment);
  return [...groupBy(readings, ({ need }) => consumingUnit(need))].flatMap(([unit, ofUnit]) => {
    // Neighbours mostly share their provider and kind, and so their key.
    let last: { reading: Item; key: string } | undefined;
    const keyOf = (reading: Item) => {
      if (last?.reading.offer !== reading.offer || last.reading.need.consumer.kind !== reading.need.consumer.kind)
        last = { reading, key: causeKeyOf(reading) };
      return last.key;
    };
    return [...groupBy(ofUnit, keyOf)].map(([key, group]) => ({ unit, key, readings: sortedBy(group, weight) }));
  });
}

export function consumersOf({ readings }: NeedGroup): [Resource, ...Resource[]] {
  const consumers = new Set<Resource>();
  for (const { need } of readings) consumers.add(need.consumer);
  return [...consumers] as [Resource, ...Resource[]];
}

/** The parts of a finding that every rule about a group of needs fills in the same way. */
export function aboutGroup(
  group: NeedGroup,
  problemRule: OrderProblem["rule"],
  structure: Structure,
): Pick<
  Draft,
  "unit" | "cause" | "alsoAtFault" | "culprit" | "order" | "identity" | "subjects" | "problems" | "advice"
> {
  const { unit, key, readings } = group;
  const [lead] = readings;
  const problemOf = ({ need, offer, order }: Reading): OrderProblem => ({
    rule: problemRule,
    consumer: need.consumer,
    provider: offer.resource,
    stopped: unit,
    weakLink: order && weakLinkOf(order),
    existenceSuffices: offer.event === "applied",
  });
  const isMutual = problemRule !== "leaky-gate" && needsInTurn(lead.offer.resource, lead.need.consumer, structure);
  const problem = { ...problemOf(lead), isMutual };
  // A gate is tightened in the words of the controller that keeps it.
  const { controller } = problemRule === "leaky-gate" ? (problem.weakLink?.unit ?? unit) : unit;
  return {
    unit,
    cause: causeOf(lead.offer.resource, unit),
    culprit: lead.offer.resource,
    alsoAtFault: [...new Set(readings.map(({ offer }) => offer.resource))].map((provider) => causeOf(provider, unit)),
    order: lead.order,
    identity: key,
    subjects: consumersOf(group),
    problems: () => uniqueBy(readings, ({ need }) => need.consumer).map(problemOf),
    advice: CONTROLLERS[controller].orderAdvice(problem),
  };
}
