import { API_NEEDS, MOMENTS } from "@/lib/analysis/needs/need";
import { weakLinkOf } from "@/lib/analysis/order/declared-order";
import type { NeedMatch } from "@/lib/analysis/order/need-match";
import { consumingUnit, type Structure } from "@/lib/analysis/structure/structure";
import { writtenRef } from "@/lib/analysis/wording/written-ref";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import type { OrderProblem } from "@/lib/model/order-problem";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { refKey, type Ref } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import type { FindingDraft } from "./finding-draft";
import { needsInTurn } from "./mutual-needs";

const isInstallPart = ({ kind }: Resource) => kind === KIND.crd || SERVER_KINDS.includes(kind);

/** The provider as the user wrote it. Seen from outside, the parts of a chart are its unit. */
export function causeOf(provider: Resource, from?: Unit): Ref {
  return provider.chart && isInstallPart(provider) && provider.unit !== from ? provider.unit.ref : writtenRef(provider);
}

/** The CRDs and the workloads of one install are one cause. */
function causeKeyOf({ need, offer: { resource } }: NeedMatch): string {
  const cause = causeOf(resource, consumingUnit(need));
  // One unit may install several operators, each from a chart of its own.
  if (resource.inferred && resource.unit === need.consumer.unit)
    return `${resource.unit.id} ${resource.inferred.operator}`;
  const { group } = need.consumer.ref;
  const ofAnInstall =
    cause === resource.ref && isInstallPart(resource) && API_NEEDS.includes(need.type) && !isKubernetesGroup(group);
  return ofAnInstall ? `${resource.unit.id} ${group}` : refKey(cause);
}

/** The needs of one unit that have the same cause. One group makes one finding. */
export interface NeedGroup<Item extends NeedMatch = NeedMatch> {
  unit: Unit;
  key: string;
  /** Worst first. */
  matches: [Item, ...Item[]];
}

/** A stable sort in linear time, which works because there are only a few weights. */
function sortedBy<Item>(items: readonly [Item, ...Item[]], weight: (item: Item) => number): [Item, ...Item[]] {
  const buckets = [...groupBy(items, weight)].sort(([a], [b]) => a - b).map(([, bucket]) => bucket);
  return ([] as Item[]).concat(...buckets) as [Item, ...Item[]];
}

/** One group for each cause and consuming unit. `rank` orders the needs inside it, lowest first. */
export function groupByCause<Item extends NeedMatch>(
  matches: readonly Item[],
  rank: (match: Item) => number = () => 0,
): NeedGroup<Item>[] {
  const weight = (match: Item) =>
    rank(match) * 100 +
    (match.need.moment === "ready" ? 20 : 0) +
    (match.offer.resource.kind === KIND.crd ? 10 : 0) +
    MOMENTS.indexOf(match.need.moment);
  return [...groupBy(matches, ({ need }) => consumingUnit(need))].flatMap(([unit, ofUnit]) => {
    // Needs in a row mostly share their provider and kind, so the last key is reused.
    let last: { match: Item; key: string } | undefined;
    const keyOf = (match: Item) => {
      if (last?.match.offer !== match.offer || last.match.need.consumer.kind !== match.need.consumer.kind)
        last = { match, key: causeKeyOf(match) };
      return last.key;
    };
    return [...groupBy(ofUnit, keyOf)].map(([key, group]) => ({ unit, key, matches: sortedBy(group, weight) }));
  });
}

export function consumersOf({ matches }: NeedGroup): [Resource, ...Resource[]] {
  const consumers = new Set<Resource>();
  for (const { need } of matches) consumers.add(need.consumer);
  return [...consumers] as [Resource, ...Resource[]];
}

/** The parts of a finding that every rule about a group of needs fills in the same way. */
export function aboutGroup(
  group: NeedGroup,
  fault: OrderProblem["fault"],
  structure: Structure,
): Pick<
  FindingDraft,
  "unit" | "cause" | "alsoAtFault" | "culprit" | "order" | "identity" | "subjects" | "problems" | "advice"
> {
  const { unit, key, matches } = group;
  const [lead] = matches;
  const problemOf = ({ need, offer, order }: NeedMatch): OrderProblem => ({
    fault,
    consumer: need.consumer,
    provider: offer.resource,
    stopped: unit,
    weakLink: order && weakLinkOf(order),
    existenceSuffices: offer.event === "applied",
  });
  const isMutual = fault !== "leak" && needsInTurn(lead.offer.resource, lead.need.consumer, structure);
  const problem = { ...problemOf(lead), isMutual };
  // A gate is tightened in the words of the controller that keeps it.
  const { controller } = fault === "leak" ? (problem.weakLink?.unit ?? unit) : unit;
  return {
    unit,
    cause: causeOf(lead.offer.resource, unit),
    culprit: lead.offer.resource,
    alsoAtFault: [...new Set(matches.map(({ offer }) => offer.resource))].map((provider) => causeOf(provider, unit)),
    order: lead.order,
    identity: key,
    subjects: consumersOf(group),
    problems: () => uniqueBy(matches, ({ need }) => need.consumer).map(problemOf),
    advice: CONTROLLERS[controller].orderAdvice(problem),
  };
}
