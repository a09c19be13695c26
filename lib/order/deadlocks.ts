import { groupBy } from "../model/collections";
import type { Need } from "../needs/need";
import { lineageOf } from "../structure/link-units";
import { stuckComponents, stuckPath } from "./cycles";
import { declaredOrder } from "./declared-order";
import type { Events, Meaning } from "./events";
import type { Graph } from "./graph";

export interface Cycle {
  /** Shared by the needs of one knot. */
  id: number;
  /** From the consumer's success round to the provider's event. Worked out on request: few are ever shown. */
  path(): Meaning[];
}

/** The CRD comes only through the very unit that its absence stops. */
export function blocksOwnProvider({ type, moment, consumer, offers }: Need): boolean {
  return (
    type === "crd" &&
    moment === "dry-run" &&
    offers.some(({ resource }) => lineageOf(resource.unit).includes(consumer.unit))
  );
}

/** A cycle runs through needs that are in good order too. The fault lies with those that go against the waves. */
function culpritsAmong(needs: Need[]): Need[] {
  const isAnOrder = ({ type }: Need) => type === "depends-on" || type === "wait";
  const order = (need: Need) => declaredOrder(need.offers[0].resource, need.consumer)?.providerFirst;
  const choices = [
    (need: Need) => need.type === "depends-on" && declaredOrder(need.consumer, need.offers[0].resource)?.providerFirst,
    blocksOwnProvider,
    (need: Need) => !isAnOrder(need) && order(need) === false,
    (need: Need) => order(need) !== true && (need.moment === "apply" || need.moment === "dry-run"),
    (need: Need) => order(need) !== true,
  ];
  for (const isCulprit of choices) {
    const culprits = needs.filter(isCulprit);
    if (culprits.length > 0) return culprits;
  }
  return needs;
}

/** The needs to blame for the events that can never happen. Needs that merely wait behind those are not among them. */
export function findDeadlocks(needs: readonly Need[], events: Events, graph: Graph): Map<Need, Cycle> {
  const deadlocks = new Map<Need, Cycle>();
  const unmet = needs.filter((need) => !graph.happens(events.ofOffers(need.offers)));
  if (unmet.length === 0) return deadlocks;
  const components = stuckComponents(graph);
  const componentOf = (need: Need) => components.get(events.ofOffers(need.offers));
  const entryOf = (need: Need) => events.successesOf(need).find((event) => components.get(event) === componentOf(need));
  // A knot behind another may come undone with it, so it is judged once that one has been cut.
  const behind = new Set<number | undefined>();
  for (const [event, id] of components)
    for (const earlier of graph.predecessors(event))
      if (!graph.happens(earlier) && components.get(earlier) !== id) behind.add(id);
  for (const [id = 0, knot] of groupBy(
    unmet.filter((need) => entryOf(need) !== undefined && !behind.has(componentOf(need))),
    componentOf,
  ))
    for (const need of culpritsAmong(knot)) {
      const path = () =>
        stuckPath(graph, entryOf(need) ?? 0, events.ofOffers(need.offers)).flatMap(
          (event) => events.meanings[event] ?? [],
        );
      deadlocks.set(need, { id, path });
    }
  return deadlocks;
}
