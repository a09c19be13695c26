import { memoize } from "@/lib/base/collections";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import type { Need, Offer, Offers } from "@/lib/analysis/needs/need";
import { passesOldStatus } from "@/lib/analysis/order/events";
import { refKey } from "@/lib/model/ref";
import { Clock, NEVER, Signal as NewSignal } from "./clock";
import type { LateStep, Milestone, Process, Refusal, ResourceRun, Scenario, Signal, UnitRun } from "./model";
import type { Script } from "./script";
import { USUAL, usualStartUp } from "./timing";

const NO_NEEDS: readonly Need[] = [];
const signal = (): Signal => new NewSignal();

/** The simulated cluster: what it refuses, and what becomes of all that it lets in. After a run, its whole history. */
export class World {
  readonly clock = new Clock<Milestone>();
  /** When the controller would have applied each late step. */
  readonly dueAt = new Map<LateStep, number>();
  /** When the last resource became ready. */
  changedAt = 0;
  readonly #resources = new Map<Resource, ResourceRun>();

  readonly unit = memoize((unit: Unit): UnitRun => ({
    unit,
    created: unit.self ? this.resource(unit.self).applied : Object.assign(signal(), { at: 0 }),
    finished: signal(),
    done: signal(),
    attempts: [],
  }));

  /** A signal that fires with the first of the offers. */
  readonly met = memoize((offers: Offers): Signal => this.clock.firstOf(offers.map((offer) => this.#eventOf(offer))));

  constructor(
    readonly script: Script,
    readonly scenario: Scenario,
  ) {}

  resource(resource: Resource): ResourceRun {
    let run = this.#resources.get(resource);
    if (!run) {
      run = { resource, applied: signal(), served: signal(), ready: signal(), passed: signal(), begunAt: undefined };
      if (this.script.running?.(resource) === "kept")
        for (const past of [run.applied, run.served, run.ready, run.passed]) past.at = 0;
      this.#resources.set(resource, run);
    }
    return run;
  }

  /** Whether a need can hold anything up in this scenario. */
  counts(need: Need): boolean {
    const { onlyFaults } = this.scenario;
    if (!onlyFaults || onlyFaults.has(need)) return true;
    return need.verdict === "guaranteed" || (need.moment === "ready" && !this.script.structure.cycles.has(need));
  }

  /** Why the cluster would turn these resources down now. With `kindsOnly`, only their kinds are looked up. */
  refusals(resources: readonly Resource[], kindsOnly = false): Refusal[] {
    const { toBeApplied, unserved, refused } = this.script;
    const refusals: Refusal[] = [];
    for (const resource of resources) {
      if (unserved.has(resource) && !this.scenario.onlyFaults && !(kindsOnly && resource.skipsDryRun))
        refusals.push({ resource });
      const because = refused.size > 0 && !kindsOnly && !this.scenario.onlyFaults && refused.get(refKey(resource.ref));
      if (because) refusals.push({ resource, because });
      for (const need of toBeApplied.get(resource) ?? NO_NEEDS)
        if ((!kindsOnly || need.moment === "dry-run") && this.#refuses(need)) refusals.push({ resource, need });
    }
    return refusals;
  }

  apply(resource: Resource): void {
    const run = this.resource(resource);
    if (run.applied.fired) return;
    const { clock } = this;
    const { child, check } = resource;
    clock.fire(run.applied);
    const isStrict =
      check.proves === "readiness" || (child && (check.proves === "applied" || check.proves === "health"));
    if (!check.broken && !isStrict && !check.awaitsReferences) clock.fire(run.passed);
    if (passesOldStatus(resource, this.script.running?.(resource))) clock.fire(run.passed);
    if (child) {
      if (check.awaitsReferences) clock.start(this.#awaitReferences(run));
      clock.start(this.#followChild(run, child));
      if (check.proves === "health" && !check.broken) clock.start(this.#watchHealth(run, child));
      return;
    }
    const needs = this.script.toBeReady.get(resource) ?? NO_NEEDS;
    const startUp = this.startUpOf(resource);
    if (needs.length > 0 || startUp > 0 || check.awaitsReferences) return clock.start(this.#startUp(run, needs));
    clock.fire(run.served);
    this.#becomeReady(run);
  }

  startUpOf(resource: Resource): number {
    return this.scenario.slow?.get(resource)?.ms ?? this.#usualStartUp(resource);
  }

  #usualStartUp(resource: Resource): number {
    return usualStartUp(resource, this.script.structure.operators.has(resource));
  }

  #eventOf({ resource, event }: Offer): Signal {
    const { child } = resource;
    if (child) return event === "applied" || event === "served" ? this.unit(child).created : this.unit(child).done;
    return this.resource(resource)[event === "done" ? "ready" : event];
  }

  #refuses(need: Need): boolean {
    const { offers, registration, consumer } = need;
    if (this.met(offers).fired || !this.counts(need)) return false;
    return !registration || (this.resource(registration).applied.fired && !this.resource(consumer).applied.fired);
  }

  #becomeReady({ resource: { check }, ready, passed }: ResourceRun): void {
    this.changedAt = this.clock.now;
    this.clock.fire(ready);
    if (check.proves === "readiness" && !check.broken) this.clock.fire(passed);
  }

  *#awaitReferences({ resource, passed }: ResourceRun): Process {
    for (const need of this.script.toBeReady.get(resource) ?? NO_NEEDS)
      if (need.type === "object" && this.counts(need)) yield this.met(need.offers);
    if (resource.check.proves !== "readiness") this.clock.fire(passed);
  }

  *#startUp(run: ResourceRun, needs: readonly Need[]): Process {
    const { clock } = this;
    const { resource } = run;
    const { unit, check } = resource;
    if (check.awaitsReferences) yield* this.#awaitReferences(run);
    for (const need of needs) if (this.counts(need)) yield this.met(need.offers);
    run.begunAt = clock.now;
    const total = this.startUpOf(resource);
    const slowness = this.scenario.slow?.get(resource);
    const usualToServed = Math.max(0, this.#usualStartUp(resource) - USUAL.servedLead);
    const toServed = slowness && !slowness.servesEarly ? total : Math.min(total, usualToServed);
    yield toServed;
    const { cause } = clock;
    clock.mark({ event: "served", unit, resource });
    clock.fire(run.served);
    clock.cause = cause;
    yield total === NEVER ? NEVER : total - toServed;
    clock.mark({ event: "ready", unit, resource });
    this.#becomeReady(run);
  }

  *#followChild(run: ResourceRun, child: Unit): Process {
    const { finished, done } = this.unit(child);
    const { proves, broken } = run.resource.check;
    this.clock.fire(run.served);
    yield finished;
    if (proves === "applied" && !broken) this.clock.fire(run.passed);
    yield done;
    this.#becomeReady(run);
  }

  /** An Application is Healthy whenever all of it that exists is, though its sync has not finished. */
  *#watchHealth({ passed }: ResourceRun, child: Unit): Process {
    const counted = resourcesOf(child)
      .filter(({ hook, outsideUnitHealth }) => !hook && !outsideUnitHealth)
      .map((resource) => this.resource(resource));
    for (const run of counted) if (child.missedWhenAbsent?.(run.resource)) yield run.passed;
    if (!this.scenario.catchesEarlyHealth && counted.length > 0 && child.failures.length === 0) {
      yield this.clock.firstOf(counted.map(({ applied }) => applied));
      const isPending = (run: ResourceRun) => run.applied.fired && !run.passed.fired;
      for (let pending = counted.filter(isPending); pending.length > 0; pending = counted.filter(isPending))
        for (const run of pending) yield run.passed;
    }
    this.clock.fire(passed);
  }
}
