import { groupBy } from "../model/collections";
import { WEBHOOK_KINDS } from "../model/kinds";
import type { Unit } from "../model/unit";
import type { Need } from "../needs/need";
import { isOpaque } from "../structure/infer-resources";
import { findDeadlocks, type Cycle } from "./deadlocks";
import { Events } from "./events";
import { Graph, NEVER, type Edges } from "./graph";
import { areDryRunTogether, isAppliedFirst, isMetByPlacement } from "./placement";

export interface Solution {
  /** Each with its verdict. Webhooks that cannot be registered in time to matter are gone. */
  needs: Need[];
  cycles: ReadonlyMap<Need, Cycle>;
}

function edgesOf(needs: readonly Need[], events: Events): Edges {
  const edges: Edges = { from: [], to: [] };
  for (const need of needs)
    for (const success of events.successesOf(need)) {
      edges.from.push(events.ofOffers(need.offers));
      edges.to.push(success);
    }
  return edges;
}

/** The needs whose provider's event is sure to come before the consumer is tried. */
function guaranteedAmong(needs: readonly Need[], events: Events, graph: Graph): Set<Need> {
  const guaranteed = new Set<Need>();
  for (const [offers, group] of groupBy(needs, (need) => need.offers)) {
    const horizon = group.reduce(
      (latest, need) => Math.max(latest, graph.position[events.attemptOf(need)] ?? NEVER),
      0,
    );
    const later = graph.after(
      offers.map((offer) => events.ofOffer(offer)),
      horizon,
    );
    for (const need of group) if (later.has(events.attemptOf(need))) guaranteed.add(need);
  }
  return guaranteed;
}

/** A webhook is a need only if it can be registered first, and a hard one only if it must be. Returns the void ones. */
function settleWebhooks(needs: readonly Need[], events: Events, graph: Graph): Set<Need> {
  const harmless = new Set<Need>();
  for (const [registration, group] of groupBy(needs, (need) => need.registration)) {
    if (!registration) continue;
    const { applied } = events.ofResource(registration);
    const exact = WEBHOOK_KINDS.includes(registration.kind);
    const earlier = graph.before(applied);
    const later = exact ? graph.after([applied]) : undefined;
    for (const need of group) {
      const { consumer } = need;
      if (
        areDryRunTogether(consumer, registration) ||
        isAppliedFirst(consumer, registration) ||
        earlier.has(events.ofResource(consumer).applied)
      )
        harmless.add(need);
      else if (exact && (isAppliedFirst(registration, consumer) || later?.has(events.attemptOf(need))))
        need.strength = "hard";
    }
  }
  return harmless;
}

/** Gives every need one answer: guaranteed, a race, a deadlock, or unknown. */
export function solve(units: readonly Unit[], inferred: readonly Need[]): Solution {
  const events = new Events(units);
  const placed = new Set(inferred.filter(isMetByPlacement));
  let open = inferred.filter((need) => !placed.has(need));
  for (const need of open) {
    events.ofOffers(need.offers);
    events.ofResource(need.consumer);
    if (need.registration) events.ofResource(need.registration);
  }
  const cycles = new Map<Need, Cycle>();
  const hardNeeds = () => open.filter((need) => need.strength === "hard" && !cycles.has(need));
  const graphOf = (...more: Edges[]) => {
    const edges = edgesOf(hardNeeds(), events);
    return new Graph(events.meanings.length, [events.certain, edges, ...more], events.anyOf);
  };
  /** Blames and cuts every cycle, so that what lies behind one is judged on its own merits. */
  const untangled = (): Graph => {
    const graph = graphOf();
    const found = findDeadlocks(hardNeeds(), events, graph);
    found.forEach((cycle, need) => cycles.set(need, cycle));
    return found.size > 0 ? untangled() : graph;
  };

  let graph = untangled();
  const harmless = settleWebhooks(open, events, graph);
  open = open.filter((need) => !harmless.has(need));
  if (open.some((need) => need.registration && need.strength === "hard")) graph = untangled();

  const guaranteed = guaranteedAmong(open, events, graph);
  const racing = open.filter((need) => !guaranteed.has(need) && !cycles.has(need));
  const tentative = edgesOf(
    open.filter((need) => need.strength === "tentative"),
    events,
  );
  const undecided = events.possible.from.length + tentative.from.length > 0 && racing.length > 0;
  const maybe = undecided ? guaranteedAmong(racing, events, graphOf(events.possible, tentative)) : undefined;

  const needs = harmless.size > 0 ? inferred.filter((need) => !harmless.has(need)) : [...inferred];
  for (const need of needs) {
    // An unread part of the same unit could hold the CRD, which would spare the dry run.
    if (cycles.has(need))
      need.verdict = need.moment === "dry-run" && isOpaque(need.consumer.unit) ? "unknown" : "deadlock";
    else if (placed.has(need) || guaranteed.has(need)) need.verdict = "guaranteed";
    else need.verdict = maybe?.has(need) ? "unknown" : "race";
  }
  return { needs, cycles };
}
