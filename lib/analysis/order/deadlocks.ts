import { groupBy, once } from "@/lib/base/collections";
import type { Unit } from "@/lib/model/unit";
import type { InferredNeed, Need } from "../needs/need";
import { lineageOf } from "@/lib/model/unit-tree";
import { stuckComponents, stuckPath } from "./cycles";
import { declaredOrder } from "./declared-order";
import type { Events, Meaning } from "./events";
import type { Graph } from "./graph";

/** One event of a circle, and the need that makes it wait for the event before, if a need does. */
export interface CircleStep<Link = Need> {
  meaning: Meaning;
  need?: Link;
}

export interface Cycle<Link = Need> {
  /** The needs that close this circle only together. One that closes it alone is the only one. */
  links: readonly Link[];
  /** From the consumer's success round to the provider's event. Worked out on request: few are ever shown. */
  path: () => CircleStep<Link>[];
  /** Whether a unit can apply nothing for as long as the need is unmet. */
  holdsUp: (unit: Unit) => boolean;
}

/** The CRD comes only through the very unit that its absence stops. */
export function blocksOwnProvider({ type, moment, consumer, offers }: InferredNeed): boolean {
  return (
    type === "crd" &&
    moment === "dry-run" &&
    offers.some(({ resource }) => lineageOf(resource.unit).includes(consumer.unit))
  );
}

export const isGuess = ({ offers }: InferredNeed) => offers.every(({ confidence }) => confidence === "guess");

const isDependency = ({ type }: InferredNeed) => type === "depends-on";

/** The needs that the first of these tests picks, or all if none picks any. */
function firstPicked(
  needs: InferredNeed[],
  tests: readonly ((need: InferredNeed) => boolean | undefined)[],
): InferredNeed[] {
  for (const test of tests) {
    const picked = needs.filter(test);
    if (picked.length > 0) return picked;
  }
  return needs;
}

/** A cycle runs through needs that are in good order too. The fault lies with those that go against the waves. */
function suspectsAmong(needs: InferredNeed[]): InferredNeed[] {
  const order = (need: InferredNeed) => declaredOrder(need.offers[0].resource, need.consumer)?.providerFirst;
  return firstPicked(needs, [
    (need) => isDependency(need) && declaredOrder(need.consumer, need.offers[0].resource)?.providerFirst,
    blocksOwnProvider,
    (need) => !isDependency(need) && need.type !== "wait" && order(need) === false,
    (need) => order(need) !== true && (need.moment === "apply" || need.moment === "dry-run"),
    (need) => order(need) !== true,
  ]);
}

/** A release and the source that is applied with it can lie on a circle, but no order between them would cut it. */
const isMetBeside = ({ type, consumer, offers, moment }: InferredNeed) =>
  moment !== "dry-run" && type !== "depends-on" && offers.some(({ resource }) => resource.wave === consumer.wave);

/** The knots of needs that can never be met. One behind another may come undone with it, so it is left for later. */
function knotsOf(needs: readonly InferredNeed[], events: Events, graph: Graph) {
  const unmet = needs.filter((need) => !graph.happens(events.ofOffers(need.offers)));
  const components = unmet.length > 0 ? stuckComponents(graph) : new Map<number, number>();
  const componentOf = (need: InferredNeed) => components.get(events.ofOffers(need.offers));
  const entryOf = (need: InferredNeed) =>
    events.successesOf(need).find((event) => components.get(event) === componentOf(need));
  const behind = new Set<number | undefined>();
  for (const [event, id] of components)
    for (const earlier of graph.predecessors(event))
      if (!graph.happens(earlier) && components.get(earlier) !== id) behind.add(id);
  const knotted = unmet.filter((need) => entryOf(need) !== undefined && !behind.has(componentOf(need)));
  return { knots: [...groupBy(knotted, componentOf).values()], entryOf };
}

/**
 * The needs to blame for the events that can never happen. Needs that merely wait behind those are not among them.
 * `graphOf` draws the order with just the needs that it is given.
 */
export function findDeadlocks(
  needs: readonly InferredNeed[],
  events: Events,
  graph: Graph,
  graphOf: (needs: readonly InferredNeed[]) => Graph,
): Map<InferredNeed, Cycle<InferredNeed>> {
  const deadlocks = new Map<InferredNeed, Cycle<InferredNeed>>();
  const { knots, entryOf } = knotsOf(needs, events, graph);
  const suspects = new Map(knots.map((knot) => [knot, suspectsAmong(knot)]));
  const withoutSuspects = once(() => {
    const cut = new Set([...suspects.values()].flat());
    return graphOf(needs.filter((need) => !cut.has(need)));
  });
  const waitingBehind = new Map<string, Set<number>>();
  const closesAlone = (need: InferredNeed) => {
    const successes = events.successesOf(need);
    const key = successes.join();
    const waiting = waitingBehind.get(key) ?? withoutSuspects().after(successes);
    waitingBehind.set(key, waiting);
    return waiting.has(events.ofOffers(need.offers));
  };

  for (const [knot, suspected] of suspects) {
    const byProvider = once(() => groupBy(knot, (need) => events.ofOffers(need.offers)));
    const cycleOf = (need: InferredNeed, links: readonly InferredNeed[]): Cycle<InferredNeed> => {
      const stopped = once(() => graph.after(events.successesOf(need)));
      const path = once(() =>
        stuckPath(graph, entryOf(need) ?? 0, events.ofOffers(need.offers)).flatMap((event, index, all) => {
          const waiting = index === 0 ? [need] : byProvider().get(all[index - 1] ?? 0);
          const meaning = events.meanings[event];
          return meaning ? [{ meaning, need: waiting?.find((one) => events.successesOf(one).includes(event)) }] : [];
        }),
      );
      return { links, path, holdsUp: (unit) => stopped().has(events.firstApplyOf(unit)) };
    };
    const alone = suspected.every(isDependency)
      ? []
      : suspected.length === 1
        ? suspected
        : suspected.filter(closesAlone);
    const together = alone.length > 0 ? [] : firstPicked(suspected, [(need) => !isMetBeside(need)]);
    for (const need of alone) deadlocks.set(need, cycleOf(need, [need]));
    for (const need of together) deadlocks.set(need, cycleOf(need, together));
  }
  return deadlocks;
}
