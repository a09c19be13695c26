import type { Resource } from "@/lib/model/unit";
import { MOMENTS, type Need } from "@/lib/analysis/needs/need";
import { consumingUnit } from "@/lib/analysis/structure/structure";
import { NEVER } from "./clock";
import type { LateStep, Scenario, Slowness } from "./model";
import type { Script } from "./script";
import { simulate } from "./sync";
import { USUAL } from "./timing";
import type { World } from "./world";

/** A schedule in which the consumer of a need comes first. */
export interface LostRace {
  need: Need;
  provider: Resource;
  /** What is slow: the provider's start-up, or the controller that applies it. */
  slowPart: "start-up" | "apply";
  /** The race is lost once the slow part takes longer than this, and lost for good beyond `permanentAfter`. */
  lostAfter: number;
  permanentAfter?: number;
  played: number;
  scenario: Scenario;
}

const MARGIN_MS = 10_000;
const HEALING_MS = 60_000;

/** The need that leads a finding about order, if it is a race. */
export function racingNeedOf({ report, structure }: Script, finding: string): Need | undefined {
  const [problem] = report.problems(finding);
  if (!problem) return undefined;
  return structure.needs
    .filter(
      ({ consumer, offers, verdict }) =>
        consumer === problem.consumer &&
        (verdict === "race" || verdict === "unknown") &&
        offers.some(({ resource }) => resource === problem.provider),
    )
    .sort((a, b) => MOMENTS.indexOf(a.moment) - MOMENTS.indexOf(b.moment))[0];
}

/** When the consumer was first tried with the need unmet. */
export function lostAt(world: World, need: Need): number | undefined {
  if (need.moment === "ready" || (need.strength !== "hard" && !need.registration)) {
    const { consumer, moment } = need;
    const started = moment === "start" ? world.unit(consumingUnit(need)).attempts[0]?.startedAt : undefined;
    const tried = moment === "start" ? (started ?? NEVER) : world.resource(consumer).applied.at;
    return tried < world.met(need.offers).at ? tried : undefined;
  }
  const { attempts } = world.unit(consumingUnit(need));
  return attempts.find(({ failure }) => failure?.refusals.some((refusal) => refusal.need === need))?.failure?.at;
}

const startsUp = ({ resource, event }: Need["offers"][0]) => event !== "applied" && !resource.child;

/** Makes every provider of a need late by this much. */
function delaying({ offers }: Need, ms: number, base: Scenario): Scenario {
  const slow = new Map<Resource, Slowness>(base.slow);
  const late = [...(base.late ?? [])];
  for (const offer of offers) {
    const { resource, event } = offer;
    const inside = event === "applied" ? undefined : resource.child;
    if (startsUp(offer)) slow.set(resource, { ms, servesEarly: event === "ready" });
    else late.push({ unit: inside ?? resource.unit, step: inside ? 0 : resource.wave.step, ms });
  }
  return { ...base, slow, late };
}

/** When the delay of the providers began. */
function delayedFrom(world: World, { offers }: Need, base: Scenario): number {
  const steps = (world.scenario.late ?? []).filter((late) => !base.late?.includes(late));
  return Math.min(
    ...offers.filter(startsUp).map(({ resource }) => world.resource(resource).begunAt ?? NEVER),
    ...steps.map((late) => world.dueAt.get(late) ?? NEVER),
  );
}

/** A webhook refuses nothing until it is registered, so a consumer that came sooner is held back until then. */
function behindRegistration(world: World, { registration, consumer }: Need): LateStep | undefined {
  const lead = registration ? world.resource(registration).applied.at - world.resource(consumer).applied.at : NEVER;
  return Number.isFinite(lead) && lead >= 0
    ? { unit: consumer.unit, step: consumer.wave.step, ms: lead + USUAL.reaction }
    : undefined;
}

/** An attempt that waits for a neighbour of what was refused never ends if that neighbour needs it. */
function hangs(world: World, need: Need): boolean {
  const { failure, endedAt } = world.unit(consumingUnit(need)).attempts.at(-1) ?? {};
  return endedAt === undefined && failure?.refusals.some((refusal) => refusal.need === need) === true;
}

function loseIn(script: Script, need: Need, given: Scenario): LostRace | undefined {
  let base = given;
  let endless = simulate(script, delaying(need, NEVER, base));
  const held = lostAt(endless, need) === undefined ? behindRegistration(endless, need) : undefined;
  if (held) endless = simulate(script, delaying(need, NEVER, (base = { ...base, late: [held] })));
  const firstLoss = lostAt(endless, need);
  if (firstLoss === undefined) return undefined;

  // Until the provider comes, every schedule is like the one in which it never does.
  const from = delayedFrom(endless, need, base);
  const unit = consumingUnit(need);
  const { gaveUpAt, attempts } = endless.unit(unit);
  const lostAfter = Math.max(0, firstLoss - from);
  const lastChance = gaveUpAt === undefined ? undefined : attempts.at(-1)?.failure?.at;
  const givenUpAfter = lastChance === undefined ? undefined : Math.max(0, lastChance - from);
  const enough = givenUpAfter === undefined ? lostAfter + HEALING_MS : givenUpAfter + MARGIN_MS;
  const played = Math.ceil(enough / MARGIN_MS) * MARGIN_MS;
  const scenario = delaying(need, played, base);
  const permanentAfter = givenUpAfter ?? (hangs(simulate(script, scenario), need) ? lostAfter : undefined);
  const [first] = need.offers;
  const slowPart = startsUp(first) ? "start-up" : "apply";
  return { need, provider: first.resource, slowPart, lostAfter, permanentAfter, played, scenario };
}

/** The plainest schedule that loses a race. There is none where the providers are sure to come first. */
export function loseRace(script: Script, need: Need, base: Scenario = {}): LostRace | undefined {
  const onlyFaults = new Set([need]);
  const liberties: Scenario[] = [
    {},
    { catchesEarlyHealth: true },
    { onlyFaults },
    { onlyFaults, catchesEarlyHealth: true },
  ];
  for (const liberty of liberties) {
    const race = loseIn(script, need, { ...base, ...liberty });
    if (race) return race;
  }
  return undefined;
}
