import type { Resource, Unit } from "@/lib/model/unit";
import type { Need } from "@/lib/analysis/needs/need";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { NEVER } from "./clock";
import type { Attempt, Failure, Milestone, Process, Refusal, Scenario, Signal, UnitRun } from "./model";
import type { Script, UnitScript } from "./script";
import { backoff, progressDeadlineOf, USUAL } from "./timing";
import { World } from "./world";

/** Past this many attempts, the retries that would fail alike are counted instead of played. */
const MOST_PLAYED = 8;
/** A retry limit above this counts as no limit. */
const MOST_RETRIES = 200;

function idleAttempt(at: number, { steps }: UnitScript): Attempt {
  return { number: 1, startedAt: at, endedAt: at, appliedAt: steps.map(() => at), passedAt: steps.map(() => at) };
}

/** What a controller does with one unit, from its creation until it is done or has given up. */
class Sync {
  readonly #run: UnitRun;

  constructor(
    private readonly world: World,
    private readonly unit: Unit,
    private readonly script: UnitScript,
    /** A change leaves it as it is. */
    private readonly isIdle: boolean,
  ) {
    this.#run = world.unit(unit);
  }

  *play(): Process {
    const { world, unit, script } = this;
    const run = this.#run;
    yield run.created;
    yield USUAL.reaction;
    if ((script.lacks || unit.failures.length > 0) && !world.scenario.onlyFaults) return;
    yield* this.#awaitDependencies();
    this.#mark({ event: "started", unit });
    if (this.isIdle) run.attempts.push(idleAttempt(world.clock.now, script));
    else if (!(yield* this.#attemptAndRetry())) return;
    world.clock.fire(run.finished);
    for (const resource of script.steps.at(-1) ?? [])
      if (!resource.outsideUnitHealth) yield world.resource(resource).passed;
    world.clock.fire(run.done);
  }

  #mark(milestone: Milestone): void {
    this.world.clock.mark(milestone);
    this.#run.last = this.world.clock.cause;
  }

  *#awaitDependencies(): Process {
    const { world, script } = this;
    for (const need of script.before) {
      // No controller knows of a need that the user declared.
      if (need.type === "declared" || !world.counts(need)) continue;
      const since = world.clock.now;
      yield world.met(need.offers);
      const { dependencyPoll, inputPoll } = script.pace;
      const poll = need.type === "depends-on" ? dependencyPoll : ((need.wanted && inputPoll?.(need.wanted)) ?? 0);
      if (poll > 0) yield (poll - ((world.clock.now - since) % poll)) % poll;
    }
  }

  *#attemptAndRetry(): Process<boolean> {
    const { clock } = this.world;
    const { unit } = this;
    const limit = unit.retry.limit > MOST_RETRIES ? NEVER : unit.retry.limit;
    let counted = 0;
    for (let number = 1; ; number++) {
      const attempt: Attempt = { number, startedAt: clock.now, appliedAt: [], passedAt: [] };
      this.#run.attempts.push(attempt);
      yield* this.#attempt(attempt);
      attempt.endedAt = clock.now;
      const { failure } = attempt;
      if (!failure) return true;
      this.#mark({ event: "failed", unit, attempt: number });
      const isFree = failure.atDryRun && unit.retry.dryRunIsEndless;
      if (!isFree && ++counted > limit) {
        this.#run.gaveUpAt = clock.now;
        return false;
      }
      const obstacles = this.#obstaclesIn(failure);
      const length = clock.now - attempt.startedAt;
      let next = clock.now + backoff(unit.retry, number);
      if ((isFree || limit === NEVER) && number >= MOST_PLAYED) {
        yield clock.firstOf(obstacles);
        while (next + length < clock.now) next += length + backoff(unit.retry, ++number);
      }
      yield next - clock.now;
      // The unit was held up by what it lacked, unless the attempt itself lasted longer.
      const cleared = obstacles.filter(({ fired, at }) => fired && at >= attempt.startedAt + length);
      if (cleared.length > 0) clock.cause = cleared.reduce((a, b) => (b.at > a.at ? b : a)).cause;
      this.#mark({ event: "retried", unit, attempt: number + 1 });
    }
  }

  #obstaclesIn({ refusals, unhealthy }: Failure): Signal[] {
    const { world, script } = this;
    const awaited = refusals.length === 0 && unhealthy.length === 0 ? this.#unmet(script.after) : [];
    const needs = [...refusals.flatMap(({ need }) => need ?? []), ...awaited];
    return [
      ...new Set(needs.map(({ offers }) => world.met(offers))),
      ...unhealthy.map((one) => world.resource(one).passed),
    ];
  }

  #unmet(needs: readonly Need[]): Need[] {
    return needs.filter((need) => this.world.counts(need) && !this.world.met(need.offers).fired);
  }

  *#attempt(attempt: Attempt): Process {
    const { world, unit, script } = this;
    const { clock } = world;
    const { steps, pace } = script;
    const fail = (step: number, atDryRun: boolean, refusals: Refusal[], unhealthy: Resource[] = []) => {
      attempt.failure = { at: clock.now, step, atDryRun, refusals, unhealthy };
    };
    yield* this.#lateness(0);
    const unknown = [
      ...this.#unmet(script.before.filter(({ type }) => type === "declared")).map((need) => ({
        resource: need.consumer,
        need,
      })),
      ...(unit.dryRun === "unit" ? steps.flatMap((resources) => world.refusals(resources, true)) : []),
    ];
    if (unknown.length > 0) return fail(0, true, unknown);

    let timeoutAt = clock.now + pace.timeout;
    for (const [step, all] of steps.entries()) {
      yield* this.#lateness(step);
      const resources = unit.retrySkipsSynced
        ? all.filter((one) => one.hook || !world.resource(one).applied.fired)
        : all;
      const rejected = unit.dryRun === "step" ? world.refusals(resources) : [];
      if (rejected.length > 0) return fail(step, true, rejected);

      attempt.appliedAt[step] = clock.now;
      this.#mark({ event: "applied", unit, step });
      const rerun = resources.filter((one) => one.hook && world.resource(one).passed.fired);
      const refusals = this.#apply(resources);
      if (refusals.length > 0) {
        fail(step, false, refusals);
        const { awaitsAfterRefusal } = CONTROLLERS[unit.controller];
        const awaited = resources.filter(
          (one) => awaitsAfterRefusal?.(one, world.script.estate) && world.resource(one).applied.fired,
        );
        yield* this.#checks(awaited, NEVER);
        return;
      }

      const isLast = step === steps.length - 1;
      if (isLast && !pace.checksInAttempt && !resources.some(({ hook }) => hook)) return;
      // A retry runs every hook again.
      yield rerun.reduce((longest, hook) => Math.max(longest, world.startUpOf(hook)), isLast ? 0 : pace.stepDelay);
      const waitingSince = clock.now;
      timeoutAt = attempt.appliedAt[step] + pace.timeout;
      const unhealthy = yield* this.#checks(resources, timeoutAt);
      if (unhealthy.length > 0) return fail(step, false, [], unhealthy);
      if (clock.now > waitingSince) yield USUAL.reaction;
      attempt.passedAt[step] = clock.now;
    }
    for (const need of this.#unmet(script.after)) yield { signal: world.met(need.offers), until: timeoutAt };
    if (this.#unmet(script.after).length > 0) fail(Math.max(0, steps.length - 1), false, []);
  }

  *#lateness(step: number): Process {
    const { scenario, dueAt, clock } = this.world;
    for (const late of scenario.late ?? []) {
      if (late.unit !== this.unit || late.step !== step || dueAt.has(late)) continue;
      dueAt.set(late, clock.now);
      yield late.ms;
    }
  }

  /** A refusal does not stop the rest of its step. */
  #apply(resources: readonly Resource[]): Refusal[] {
    const { world, unit } = this;
    const refusals: Refusal[] = [];
    for (const resource of resources) {
      const own = unit.dryRun === "unit" ? world.refusals([resource]) : [];
      if (own.length === 0) world.apply(resource);
      else refusals.push(...own);
    }
    return refusals;
  }

  /** Waits for each resource to pass its check, and returns those that ran out of time. */
  *#checks(resources: readonly Resource[], timeoutAt: number): Process<Resource[]> {
    const pending = resources
      .map((resource) => this.world.resource(resource))
      .filter(({ passed }) => !passed.fired)
      .map((run) => ({ run, until: Math.min(timeoutAt, run.applied.at + progressDeadlineOf(run.resource)) }))
      .sort((a, b) => Number(a.until > b.until) - Number(a.until < b.until));
    const unhealthy: Resource[] = [];
    for (const { run, until } of pending) {
      const isCutShort = this.script.pace.checksInAttempt && unhealthy.length > 0;
      if (!isCutShort) yield { signal: run.passed, until };
      if (!run.passed.fired) unhealthy.push(run.resource);
    }
    return unhealthy;
  }
}

/** Plays the syncs of a rebuild or a change, until nothing more can happen. */
export function simulate(script: Script, scenario: Scenario = {}): World {
  const world = new World(script, scenario);
  const changed = script.change && new Set(script.change.changed.map(({ unit }) => unit));
  for (const [unit, ofUnit] of script.units)
    world.clock.start(new Sync(world, unit, ofUnit, changed?.has(unit) === false).play());
  world.clock.run();
  return world;
}
