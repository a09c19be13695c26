import { countOf, say, type Message } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Need } from "@/lib/analysis/needs/need";
import { consumersPhrase, providerPhrase, wantedPhrase, waveName } from "@/lib/analysis/wording/phrases";
import { NEVER } from "./clock";
import type { Failure, Link } from "./model";
import type { World } from "./world";
import { writtenRef } from "@/lib/analysis/wording/written-ref";

export interface UnitOutcome {
  unit: Unit;
  state: "converged" | "stuck" | "held";
  at: number;
  reason?: Message;
  /** The last link of the chain that led here. */
  last?: Link;
}

type Ending = Pick<UnitOutcome, "state" | "reason">;

const stuck = (reason: Message): Ending => ({ state: "stuck", reason });
const held = (reason: Message): Ending => ({ state: "held", reason });

function wanted(need: Need, { script: { structure } }: World): Message {
  const [{ resource }] = need.offers;
  const thing = resource.child && !need.wanted ? say`${resource.ref}` : wantedPhrase(need, resource, structure);
  return need.verdict === "deadlock" ? say`${thing}, which can only come afterwards` : thing;
}

/** Why a resource that was applied never became ready or passed, as a clause. */
function troubleOf(resource: Resource, world: World): Message {
  const name = providerPhrase(resource, world.script.structure);
  if (resource.check.broken) return say`the health check of ${name} cannot run`;
  const unmet = world.script.toBeReady.get(resource)?.find(({ offers }) => !world.met(offers).fired);
  if (unmet) return say`${name} waits for ${wanted(unmet, world)}`;
  if (resource.child) return say`${resource.ref} does not converge`;
  return say`${name} ${world.startUpOf(resource) === NEVER ? "never comes up" : "is not ready in time"}`;
}

function failureOf({ refusals, unhealthy, atDryRun }: Failure, unit: Unit, world: World): Message {
  const [refusal] = refusals;
  if (refusal?.because) return say`${refusal.resource.ref} is refused, whatever is there by then`;
  if (refusal) {
    const alike = refusals.filter(({ need }) => need?.offers === refusal.need?.offers).map(({ resource }) => resource);
    const subjects = [...new Set(alike)] as [Resource, ...Resource[]];
    const verb = atDryRun ? consumersPhrase(subjects, "fails", "fail") : consumersPhrase(subjects, "is", "are");
    const lack = refusal.need ? wanted(refusal.need, world) : say`a CRD that nothing installs`;
    return say`${verb} ${atDryRun ? "the dry run" : "refused"} for want of ${lack}`;
  }
  const culprit = unhealthy.find((one) => world.script.structure.operators.has(one)) ?? unhealthy[0];
  if (culprit) return troubleOf(culprit, world);
  const awaited = world.script.units.get(unit)?.after.find(({ offers }) => !world.met(offers).fired);
  return awaited ? say`it waits for ${wanted(awaited, world)}` : say`its health checks time out`;
}

function neverStarted(unit: Unit, world: World): Ending {
  const script = world.script.units.get(unit);
  if (unit.self && !world.unit(unit).created.fired) return held(say`${unit.self.unit.ref} never applies it.`);
  if (unit.failures.length > 0) return stuck(say`Its source cannot be rendered.`);
  if (script?.lacks) return stuck(say`It depends on ${script.lacks}, which does not exist.`);
  const unmet = script?.before.filter(({ offers }) => !world.met(offers).fired) ?? [];
  const cycle = unmet.find(({ verdict }) => verdict === "deadlock");
  const need = cycle ?? unmet[0];
  return (cycle ? stuck : held)(need ? say`It waits for ${wanted(need, world)}.` : say`It never starts.`);
}

/** A unit that only waits for another is not the one to look at. */
function blaming(culprits: readonly Resource[], world: World, tell: (trouble: Message, one: Resource) => Message) {
  const own = culprits.filter(({ child, check }) => !child || check.broken);
  const culprit = own.find((one) => world.script.structure.operators.has(one)) ?? own[0] ?? culprits[0];
  return culprit && (own.length > 0 ? stuck : held)(tell(troubleOf(culprit, world), culprit));
}

function verdictOf(unit: Unit, unready: readonly Resource[], world: World): Ending {
  const { attempts, gaveUpAt, finished } = world.unit(unit);
  const attempt = attempts.at(-1);
  if (!attempt) return neverStarted(unit, world);
  const { failure, endedAt, number, appliedAt } = attempt;
  if (failure && endedAt !== undefined) {
    const why = failureOf(failure, unit, world);
    if (gaveUpAt !== undefined) return stuck(say`It gave up after ${countOf(number, "attempt")}: ${why}.`);
    const waitsForUnits = failure.unhealthy.length > 0 && failure.unhealthy.every(({ child }) => child);
    return (waitsForUnits ? held : stuck)(say`Every retry fails: ${why}.`);
  }
  if (finished.fired)
    return (
      blaming(unready, world, (trouble) => say`Its sync succeeded, but ${trouble}.`) ?? stuck(say`It is never done.`)
    );
  const step = world.script.units.get(unit)?.steps[appliedAt.length - 1] ?? [];
  const awaited = step.filter((one) => world.resource(one).applied.fired && !world.resource(one).passed.fired);
  const after = failure ? say` It does not retry meanwhile, though ${failureOf(failure, unit, world)}.` : "";
  return (
    blaming(awaited, world, (trouble, { wave }) => say`It waits at ${waveName(wave)} for ever: ${trouble}.${after}`) ??
    stuck(say`It never gets round to ${step[0] ? writtenRef(step[0]) : "its next wave"}.`)
  );
}

/** What became of each unit. A unit has converged once its sync is done and all in it, however deep, is ready. */
export function outcomesOf(world: World): UnitOutcome[] {
  const outcomes = new Map<Unit, UnitOutcome>();
  for (const [unit, { steps }] of [...world.script.units].reverse()) {
    const { done, last, attempts } = world.unit(unit);
    let latest: Pick<UnitOutcome, "at" | "last"> = { at: done.at, last: done.cause };
    const unready: Resource[] = [];
    for (const resource of steps.flat()) {
      const { ready, passed } = world.resource(resource);
      const inner = resource.child && outcomes.get(resource.child);
      const isReady = inner ? inner.state === "converged" : ready.fired;
      if (!isReady || (resource.check.broken && !passed.fired)) unready.push(resource);
      else if (inner && inner.at >= latest.at) latest = inner;
      else if (!inner && ready.at > latest.at) latest = { at: ready.at, last: ready.cause };
    }
    outcomes.set(
      unit,
      done.fired && unready.length === 0
        ? { unit, state: "converged", at: latest.at, last: latest.last }
        : { unit, ...verdictOf(unit, unready, world), at: attempts.at(-1)?.endedAt ?? last?.at ?? 0, last },
    );
  }
  return [...outcomes.values()].reverse();
}
