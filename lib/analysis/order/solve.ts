import { groupBy, memoize, once } from "@/lib/base/collections";
import { WEBHOOK_KINDS } from "@/lib/model/kinds";
import type { Unit } from "@/lib/model/unit";
import type { InferredNeed, Need } from "../needs/need";
import { isOpaque } from "./unread-units";
import { holdersOf } from "@/lib/model/unit-tree";
import { findDeadlocks, isGuess, type Cycle } from "./deadlocks";
import { Events, type Running } from "./events";
import { Graph, NEVER, type Edges } from "./graph";
import { areDryRunTogether, isAppliedFirst, isMetByPlacement } from "./placement";

export interface Solution {
  /** Each with its verdict. Webhooks that cannot be registered in time to matter are gone. */
  needs: Need[];
  cycles: ReadonlyMap<Need, Cycle>;
  /** The needs that close a circle if a gate waits for more than it is sure to. */
  hangs: ReadonlyMap<Need, Cycle>;
}

function edgesOf(needs: readonly InferredNeed[], events: Events): Edges {
  const edges: Edges = { from: [], to: [] };
  for (const need of needs)
    for (const success of events.successesOf(need)) {
      edges.from.push(events.ofOffers(need.offers));
      edges.to.push(success);
    }
  return edges;
}

/** The needs whose provider's event is sure to come before the consumer is tried. */
function guaranteedAmong(needs: readonly InferredNeed[], events: Events, graph: Graph): Set<InferredNeed> {
  const guaranteed = new Set<InferredNeed>();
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
function refusesAlone({ moment, consumer, strength, registration }: InferredNeed): boolean {
  return moment === "apply" && consumer.unit.dryRun === "unit" && (strength === "hard" || registration !== undefined);
}

const consumersOf = (needs: readonly InferredNeed[]) => new Set(needs.map(({ consumer }) => consumer));

/** The webhook needs whose consumer is applied before the webhook is, and is sure to get in then. */
function appliedAhead(needs: readonly InferredNeed[], events: Events, graph: Graph): Set<InferredNeed> {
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

/** A webhook is a need only if it can be registered first, and a hard one only if it must be. */
function settleWebhooks(needs: readonly InferredNeed[], events: Events, graph: Graph) {
  const harmless = appliedAhead(needs, events, graph);
  const unavoidable = new Set<InferredNeed>();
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
        unavoidable.add(need);
    }
  }
  return { harmless, unavoidable };
}

/** Gives an event to all that these needs name, and draws the order that the controllers guarantee among them. */
function eventsOf(units: readonly Unit[], needs: readonly InferredNeed[], running?: Running): Events {
  const events = new Events(units, running);
  for (const need of needs) {
    events.ofOffers(need.offers);
    events.ofResource(need.consumer);
    if (need.registration) events.ofResource(need.registration);
  }
  const refusable = consumersOf(needs.filter(refusesAlone));
  const providers = [...new Set(needs.map(({ offers }) => offers))].flat().map(({ resource }) => resource);
  const registrations = needs.flatMap(({ registration }) => registration ?? []);
  events.drawKindOrder(new Set([...providers, ...registrations].filter((one) => !refusable.has(one))));
  return events;
}

function graphOf(events: Events, needs: readonly InferredNeed[], ...more: Edges[]): Graph {
  return new Graph(events.meanings.length, [events.certain, edgesOf(needs, events), ...more], events.anyOf);
}

type Cycles = Map<InferredNeed, Cycle<InferredNeed>>;

/** Blames and cuts every cycle among hard needs, so that what lies behind one is judged on its own merits. */
function cutCycles(events: Events, hard: readonly InferredNeed[], ...more: Edges[]): { graph: Graph; cycles: Cycles } {
  const cycles: Cycles = new Map();
  const draw = (needs: readonly InferredNeed[]) => graphOf(events, needs, ...more);
  for (let needs = hard; ; needs = needs.filter((need) => !cycles.has(need))) {
    const graph = draw(needs);
    const found = findDeadlocks(needs, events, graph, draw);
    if (found.size === 0) return { graph, cycles };
    // A circle of known needs is certain, and must not be told by a path through a guess.
    const known = needs.filter((need) => !isGuess(need));
    const certain = known.length < needs.length ? findDeadlocks(known, events, draw(known), draw) : found;
    (certain.size > 0 ? certain : found).forEach((cycle, need) => cycles.set(need, cycle));
  }
}

/** What the order graph says of the needs that their placement does not meet. A need in none of these is guaranteed. */
interface Answers {
  harmless: ReadonlySet<InferredNeed>;
  unavoidable: ReadonlySet<InferredNeed>;
  racing: ReadonlySet<InferredNeed>;
  /** The racing needs that are met if what cannot be judged turns out to be strict. */
  undecided: ReadonlySet<InferredNeed>;
  cycles: Cycles;
  hangs: Cycles;
}

function answer(events: Events, needs: readonly InferredNeed[]): Answers {
  const first = cutCycles(
    events,
    needs.filter(({ strength }) => strength === "hard"),
  );
  const { harmless, unavoidable } = settleWebhooks(needs, events, first.graph);
  const open = needs.filter((need) => !harmless.has(need));
  const isHard = (need: InferredNeed) => need.strength === "hard" || unavoidable.has(need);
  const hardBut = (blamed: Cycles) => open.filter((need) => isHard(need) && !blamed.has(need));
  const second = unavoidable.size > 0 ? cutCycles(events, hardBut(first.cycles)) : first;
  const cycles = new Map([...first.cycles, ...second.cycles]);

  const guaranteed = guaranteedAmong(open, events, second.graph);
  const racing = open.filter((need) => !guaranteed.has(need) && !cycles.has(need));
  const answers: Answers = {
    harmless,
    unavoidable,
    racing: new Set(racing),
    undecided: new Set(),
    cycles,
    hangs: new Map(),
  };
  if (racing.length === 0) return answers;

  const tentative = edgesOf(
    open.filter(({ strength }) => strength === "tentative"),
    events,
  );
  if (events.possible.from.length + tentative.from.length > 0)
    answers.undecided = guaranteedAmong(racing, events, graphOf(events, hardBut(cycles), events.possible, tentative));
  const canRefuse = (need: InferredNeed) => isHard(need) && (need.moment === "apply" || need.moment === "dry-run");
  events.drawHealthWaits(consumersOf(racing.filter(canRefuse)));
  if (events.likely.from.length + events.possible.from.length > 0)
    answers.hangs = cutCycles(events, hardBut(cycles), events.likely, events.possible).cycles;
  return answers;
}

function verdictOf(need: InferredNeed, { cycles, racing, undecided }: Answers): Need["verdict"] {
  // An unread part of the same unit could hold the CRD, which would spare the dry run.
  if (cycles.has(need)) return need.moment === "dry-run" && isOpaque(need.consumer.unit) ? "unknown" : "deadlock";
  if (!racing.has(need)) return "guaranteed";
  return undecided.has(need) ? "unknown" : "race";
}

/** Gives every need one answer: guaranteed, a race, a deadlock with its path, or unknown. It changes no argument. */
export function solve(units: readonly Unit[], inferred: readonly InferredNeed[], running?: Running): Solution {
  const open = inferred.filter((need) => !isMetByPlacement(need));
  const answers = answer(eventsOf(units, open, running), open);
  const deadlocked = [...answers.cycles.keys()].filter((need) => verdictOf(need, answers) === "deadlock");
  const stuck = consumersOf([...deadlocked, ...answers.hangs.keys()]);
  const relevant = inferred.filter((need) => !answers.harmless.has(need));
  const needs = relevant.map((need): Need => ({
    type: need.type,
    consumer: need.consumer,
    moment: need.moment,
    offers: need.offers,
    wanted: need.wanted,
    registration: need.registration,
    quiet: need.quiet,
    upgrade: need.upgrade,
    strength: answers.unavoidable.has(need) ? "hard" : need.strength,
    verdict: verdictOf(need, answers),
    isConsumerStuck: stuck.has(need.consumer),
  }));

  const byInferred = once(() => new Map(relevant.map((need, index) => [need, needs[index]])));
  const judged = (some: readonly InferredNeed[]) => some.flatMap((need) => byInferred().get(need) ?? []);
  const judgedLinks = memoize(judged);
  const judgedCycles = (cycles: Cycles) =>
    new Map(
      [...cycles].flatMap(([blamed, { links, path, holdsUp }]) => {
        const steps = () => path().map(({ meaning, need }) => ({ meaning, need: need && byInferred().get(need) }));
        return judged([blamed]).map(
          (need) => [need, { links: judgedLinks(links), path: once(steps), holdsUp }] as const,
        );
      }),
    );
  return { needs, cycles: judgedCycles(answers.cycles), hangs: judgedCycles(answers.hangs) };
}
