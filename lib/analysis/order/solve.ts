import { groupBy, memoize } from "@/lib/base/collections";
import { WEBHOOK_KINDS } from "@/lib/model/kinds";
import type { Steps } from "@/lib/base/steps";
import type { Unit } from "@/lib/model/unit";
import type { Need } from "../needs/need";
import { isOpaque } from "../structure/infer-resources";
import { holdersOf } from "@/lib/model/unit-tree";
import { findDeadlocks, isGuess, type Cycle } from "./deadlocks";
import { Events } from "./events";
import { Graph, NEVER, type Edges } from "./graph";
import { areDryRunTogether, isAppliedFirst, isMetByPlacement } from "./placement";

export interface Solution {
  /** Each with its verdict. Webhooks that cannot be registered in time to matter are gone. */
  needs: Need[];
  cycles: ReadonlyMap<Need, Cycle>;
  /** The needs that close a circle if a gate waits for more than it is sure to. */
  hangs: ReadonlyMap<Need, Cycle>;
  /** Whether `later` can apply nothing until `earlier` has started. */
  waitsForStartOf: (later: Unit, earlier: Unit) => boolean;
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

/** Argo CD and Helm go on with the rest of a step when such a need fails an apply. */
function refusesAlone({ moment, consumer, strength, registration }: Need): boolean {
  return moment === "apply" && consumer.unit.dryRun === "unit" && (strength === "hard" || registration !== undefined);
}

const canRefuse = ({ moment, strength }: Need) => strength === "hard" && (moment === "apply" || moment === "dry-run");

const consumersOf = (needs: readonly Need[]) => new Set(needs.map(({ consumer }) => consumer));

/** The webhook needs whose consumer is applied before the webhook is, and is sure to get in then. */
function appliedAhead(needs: readonly Need[], events: Events, graph: Graph): Set<Need> {
  const holders = memoize(holdersOf);
  const ahead = needs.filter(
    ({ consumer, registration }) =>
      registration && holders(registration).some((holder) => isAppliedFirst(consumer, holder)),
  );
  // One that is refused for another reason comes back with the retry, when the webhook is there.
  const early = consumersOf(ahead);
  const others = needs.filter((need) => early.has(need.consumer) && !need.registration && refusesAlone(need));
  const guaranteed = guaranteedAmong(others, events, graph);
  const refusable = consumersOf(others.filter((need) => !guaranteed.has(need)));
  return new Set(ahead.filter(({ consumer }) => !refusable.has(consumer)));
}

/** A webhook is a need only if it can be registered first, and a hard one only if it must be. Returns the void ones. */
function settleWebhooks(needs: readonly Need[], events: Events, graph: Graph): Set<Need> {
  const harmless = appliedAhead(needs, events, graph);
  for (const [registration, group] of groupBy(needs, (need) => need.registration)) {
    if (!registration) continue;
    const { applied } = events.ofResource(registration);
    const exact = WEBHOOK_KINDS.includes(registration.kind);
    const earlier = graph.before(applied);
    const later = exact ? graph.after([applied]) : undefined;
    for (const need of group) {
      const { consumer, offers } = need;
      const isServedFirst = offers.some((offer) => earlier.has(events.ofOffer(offer)));
      if (
        harmless.has(need) ||
        isServedFirst ||
        areDryRunTogether(consumer, registration) ||
        earlier.has(events.ofResource(consumer).applied)
      )
        harmless.add(need);
      else if (exact && (isAppliedFirst(registration, consumer) || later?.has(events.attemptOf(need))))
        need.strength = "hard";
    }
  }
  return harmless;
}

function startOrderOf(units: readonly Unit[], events: Events, graph: Graph): Solution["waitsForStartOf"] {
  // Only these numbers are kept, so that the events themselves can be freed.
  const starts = new Map(units.map((unit) => [unit, events.ofUnit(unit).start]));
  const after = memoize((unit: Unit) => graph.after([starts.get(unit) ?? NEVER]));
  return (later, earlier) => after(earlier).has(starts.get(later) ?? NEVER);
}

/** Gives every need one answer: guaranteed, a race, a deadlock, or unknown. */
export function* solve(units: readonly Unit[], inferred: readonly Need[]): Steps<Solution> {
  const events = new Events(units);
  const placed = new Set(inferred.filter(isMetByPlacement));
  let open = inferred.filter((need) => !placed.has(need));
  for (const need of open) {
    yield;
    events.ofOffers(need.offers);
    events.ofResource(need.consumer);
    if (need.registration) events.ofResource(need.registration);
  }
  const refusable = consumersOf(open.filter(refusesAlone));
  const providers = [...new Set(open.map(({ offers }) => offers))].flat().map(({ resource }) => resource);
  const registrations = open.flatMap(({ registration }) => registration ?? []);
  events.drawKindOrder(new Set([...providers, ...registrations].filter((one) => !refusable.has(one))));
  const cycles = new Map<Need, Cycle>();
  const hardNeeds = () => open.filter((need) => need.strength === "hard" && !cycles.has(need));
  const graphOf = (needs: readonly Need[], ...more: Edges[]) => {
    const edges = edgesOf(needs, events);
    return new Graph(events.meanings.length, [events.certain, edges, ...more], events.anyOf);
  };
  /** Blames and cuts every cycle, so that what lies behind one is judged on its own merits. */
  const untangle = (blamed: Map<Need, Cycle>, ...more: Edges[]): Graph => {
    for (;;) {
      const needs = hardNeeds().filter((need) => !blamed.has(need));
      const graph = graphOf(needs, ...more);
      const deadlocksAmong = (some: readonly Need[], order = graphOf(some, ...more)) =>
        findDeadlocks(some, events, order, (fewer) => graphOf(fewer, ...more));
      const found = deadlocksAmong(needs, graph);
      if (found.size === 0) return graph;
      // A circle of known needs is certain, and must not be told by a path through a guess.
      const known = needs.some(isGuess) ? deadlocksAmong(needs.filter((need) => !isGuess(need))) : found;
      (known.size > 0 ? known : found).forEach((cycle, need) => blamed.set(need, cycle));
    }
  };

  yield;
  let graph = untangle(cycles);
  yield;
  const harmless = settleWebhooks(open, events, graph);
  open = open.filter((need) => !harmless.has(need));
  if (open.some((need) => need.registration && need.strength === "hard")) graph = untangle(cycles);

  const guaranteed = guaranteedAmong(open, events, graph);
  yield;
  const racing = open.filter((need) => !guaranteed.has(need) && !cycles.has(need));
  const tentative = edgesOf(
    open.filter((need) => need.strength === "tentative"),
    events,
  );
  const undecided = events.possible.from.length + tentative.from.length > 0 && racing.length > 0;
  const maybe = undecided
    ? guaranteedAmong(racing, events, graphOf(hardNeeds(), events.possible, tentative))
    : undefined;

  const hangs = new Map<Need, Cycle>();
  if (racing.length > 0) {
    events.drawHealthWaits(consumersOf(racing.filter(canRefuse)));
    if (events.likely.from.length + events.possible.from.length > 0) untangle(hangs, events.likely, events.possible);
  }

  const needs = harmless.size > 0 ? inferred.filter((need) => !harmless.has(need)) : [...inferred];
  for (const need of needs) {
    // An unread part of the same unit could hold the CRD, which would spare the dry run.
    if (cycles.has(need))
      need.verdict = need.moment === "dry-run" && isOpaque(need.consumer.unit) ? "unknown" : "deadlock";
    else if (placed.has(need) || guaranteed.has(need)) need.verdict = "guaranteed";
    else need.verdict = maybe?.has(need) ? "unknown" : "race";
  }
  return { needs, cycles, hangs, waitsForStartOf: startOrderOf(units, events, graph) };
}
