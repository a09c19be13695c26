import { groupBy, memoize } from "@/lib/base/collections";
import type { Resource, Unit } from "@/lib/model/unit";
import type { InferredNeed, Offer, Offers } from "../needs/need";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import type { Edges } from "./graph";

export type Meaning =
  | { event: "applied" | "served" | "ready" | "passed"; resource: Resource }
  | { event: "start" | "dry-run" | "finished" | "done"; unit: Unit }
  | { event: "open"; unit: Unit; step: number }
  | { event: "any" | "all" };

interface UnitEvents {
  start: number;
  /** By step: when it opens, and when its dry run has passed. */
  open: number[];
  checked: number[];
  /** Its sync has ended. */
  finished: number;
  /** Everything in it has passed its check as well. */
  done: number;
  awaitsLastStep: boolean;
}

interface ResourceEvents {
  applied: number;
  served: number;
  ready: number;
  passed: number;
}

/** In a change: whether a resource is on the cluster already, and whether its spec stays. */
export type Running = (resource: Resource) => "kept" | "updated" | undefined;

/** The status that was there before passes, unless there is a new spec and the check tells the two apart. */
export function passesOldStatus({ check }: Resource, state: ReturnType<Running>): boolean {
  return state === "kept" || (state === "updated" && (check.passesStaleStatus === true || check.proves === "health"));
}

const isOwnObject = ({ hook, implicit, child }: Resource) => !hook && !implicit && !child;

/**
 * Numbers the events of an estate, and draws the order that its controllers guarantee. A resource gets events only
 * once a need names it, and one barrier stands between two steps, which keeps the graph small.
 */
export class Events {
  readonly meanings: Meaning[] = [];
  readonly certain: Edges = { from: [], to: [] };
  /** Edges that hold only if a check that cannot be judged turns out to be strict. */
  readonly possible: Edges = { from: [], to: [] };
  /** Edges that hold unless a check on health alone is read in the instant when it is misled. */
  readonly likely: Edges = { from: [], to: [] };
  readonly anyOf = new Set<number>();
  readonly #drawn: Resource[] = [];
  readonly ofUnit = memoize((unit: Unit) => this.#drawUnit(unit));
  readonly ofResource = memoize((resource: Resource) => this.#drawResource(resource));
  readonly ofOffers = memoize((offers: Offers) => this.#drawOffers(offers));

  readonly #running: Running | undefined;

  constructor(units: readonly Unit[], running?: Running) {
    this.#running = running;
    for (const unit of units)
      if (unit.self) this.ofResource(unit.self);
      else this.ofUnit(unit);
  }

  ofOffer({ resource, event }: Offer): number {
    if ((event === "done" || event === "ready") && resource.child) return this.ofUnit(resource.child).done;
    return this.ofResource(resource)[event === "done" ? "ready" : event];
  }

  /** From when a unit can apply anything. */
  firstApplyOf(unit: Unit): number {
    const { start, checked } = this.ofUnit(unit);
    return checked[0] ?? start;
  }

  /** When the consumer is tried. */
  attemptOf({ consumer, moment }: InferredNeed): number {
    if (moment === "start" && consumer.child) return this.ofUnit(consumer.child).start;
    const { start, open, checked } = this.ofUnit(consumer.unit);
    // It starts to wait only once it is applied, which takes the dry run of its step.
    if (moment === "ready") return checked[consumer.wave.step] ?? start;
    return moment === "dry-run" && consumer.unit.dryRun === "unit" ? start : (open[consumer.wave.step] ?? start);
  }

  /** The events that cannot come while the need is unmet. */
  successesOf({ consumer, moment, type }: InferredNeed): number[] {
    const { child, unit, wave, check } = consumer;
    // No controller knows of a need that the user declared, so the unit starts without it, and fails.
    if (child && moment === "start") return [type === "declared" ? this.firstApplyOf(child) : this.ofUnit(child).start];
    if (child && type === "wait") return [this.ofUnit(child).done];
    if (moment === "ready") {
      const { served, passed } = this.ofResource(consumer);
      return type === "object" && check.awaitsReferences ? [served, passed] : [served];
    }
    if (moment !== "dry-run" && unit.dryRun === "unit") return [this.ofResource(consumer).applied];
    const { checked, start } = this.ofUnit(unit);
    return [checked[unit.dryRun === "unit" ? 0 : wave.step] ?? start];
  }

  /**
   * Inside a step the controller applies kind after kind, so each of `leaders` exists before all that follows it.
   * Call it once every resource that matters has its events.
   */
  drawKindOrder(leaders: ReadonlySet<Resource>): void {
    const units = new Set([...leaders].map(({ unit }) => unit));
    const drawn = this.#drawn.filter(({ unit, wave }) => units.has(unit) && wave.step >= 0);
    for (const ofUnit of groupBy(drawn, ({ unit }) => unit).values())
      for (const ofStep of groupBy(ofUnit, ({ wave }) => wave.step).values()) {
        let barrier: number[] = [];
        for (const [, alike] of [...groupBy(ofStep, ({ rank }) => rank)].sort(([a], [b]) => a - b)) {
          const applied = (resource: Resource) => this.ofResource(resource).applied;
          for (const resource of alike) for (const earlier of barrier) this.#order(earlier, applied(resource));
          const leading = alike.filter((resource) => leaders.has(resource));
          if (leading.length === 0) continue;
          const all = this.#add({ event: "all" }, ...barrier);
          for (const resource of leading) this.#order(applied(resource), all);
          barrier = [all];
        }
      }
  }

  /**
   * Draws what a check on a child's health alone is all but sure to wait for: the first of its resources to exist,
   * and each one that exists and is not healthy. `refusable` ones may never come to exist.
   */
  drawHealthWaits(refusable: ReadonlySet<Resource>): void {
    for (const resource of [...this.#drawn]) {
      const { unit, child, check, hook, outsideUnitHealth } = resource;
      if (this.#running?.(resource) || (unit.self && this.#running?.(unit.self))) continue;
      if (unit.self?.check.proves === "health" && !hook && !outsideUnitHealth && !refusable.has(resource))
        this.#order(this.ofResource(resource).passed, this.ofResource(unit.self).passed, this.likely);
      if (check.proves !== "health" || !child?.missingWhileEmpty) continue;
      const first = child.waves.find(({ resources }) => resources.some(isOwnObject))?.resources.filter(isOwnObject);
      const applied = first?.every((one) => refusable.has(one)) ? first.map((one) => this.ofResource(one).applied) : [];
      const exists = applied.length > 0 ? this.#anyOf(applied) : this.firstApplyOf(child);
      this.#order(exists, this.ofResource(resource).passed, this.likely);
    }
  }

  #anyOf(events: readonly number[]): number {
    const any = this.#add({ event: "any" }, ...events);
    this.anyOf.add(any);
    return any;
  }

  #add(meaning: Meaning, ...after: number[]): number {
    const event = this.meanings.push(meaning) - 1;
    for (const earlier of after) this.#order(earlier, event);
    return event;
  }

  #order(earlier: number, later: number, edges = this.certain): void {
    edges.from.push(earlier);
    edges.to.push(later);
  }

  #drawOffers(offers: Offers): number {
    const events = [...new Set(offers.map((offer) => this.ofOffer(offer)))];
    return events.length === 1 ? this.ofOffer(offers[0]) : this.#anyOf(events);
  }

  #drawUnit(unit: Unit): UnitEvents {
    const start = this.#add({ event: "start", unit });
    const waves = unit.waves.filter((wave) => !wave.onlyOnFailure);
    const lastStep = waves.at(-1)?.step ?? 0;
    const open: number[] = [];
    const checked: number[] = [];
    let previous = start;
    for (let step = 0; step <= lastStep; step++) {
      const opened = this.#add({ event: "open", unit, step }, previous);
      previous = step === 0 || unit.dryRun === "step" ? this.#add({ event: "dry-run", unit }, opened) : opened;
      // One dry run covers the whole unit, and comes before its first step opens.
      open.push(unit.dryRun === "unit" ? previous : opened);
      checked.push(previous);
    }
    const finished = this.#add({ event: "finished", unit }, previous);
    const awaitsLastStep = waves.some(({ step, resources }) => step === lastStep && resources.some(({ hook }) => hook));
    return { start, open, checked, finished, done: this.#add({ event: "done", unit }, finished), awaitsLastStep };
  }

  #drawResource(resource: Resource): ResourceEvents {
    const { unit, wave, check, child } = resource;
    this.#drawn.push(resource);
    const around = this.ofUnit(unit);
    const opened = around.checked[wave.step];
    const applied = this.#add({ event: "applied", resource }, ...(opened === undefined ? [] : [opened]));
    const exists = !child && existenceSuffices(resource.kind);
    const served = exists ? applied : this.#add({ event: "served", resource }, applied);
    const ready = exists ? applied : this.#add({ event: "ready", resource }, served);
    const state = this.#running?.(resource);
    const proves = passesOldStatus(resource, state) ? "nothing" : check.broken ? "unknown" : check.proves;
    const plain = !child && !check.awaitsReferences && proves !== "unknown";
    const passed = plain
      ? proves === "readiness"
        ? ready
        : applied
      : this.#add({ event: "passed", resource }, applied);
    // A unit that keeps its definition follows Git by itself, whatever wave it is in.
    if (child && state !== "kept") this.#order(applied, this.ofUnit(child).start);
    if (child) this.#drawChild(child, { applied, served, ready, passed }, proves);
    else if (proves === "unknown") this.#order(ready, passed, this.possible);
    if (opened === undefined) return { applied, served, ready, passed };

    const next = around.open[wave.step + 1] ?? (around.awaitsLastStep ? around.finished : undefined);
    if (next !== undefined) this.#order(passed, next);
    else {
      this.#order(applied, around.finished);
      if (!resource.outsideUnitHealth) this.#order(passed, around.done);
    }
    return { applied, served, ready, passed };
  }

  #drawChild(child: Unit, { ready, passed }: ResourceEvents, proves: Resource["check"]["proves"]): void {
    const { start, finished, done } = this.ofUnit(child);
    this.#order(done, ready);
    if (proves === "readiness") this.#order(done, passed);
    if (proves === "applied") this.#order(finished, passed);
    if (proves === "unknown") this.#order(done, passed, this.possible);
    if (proves !== "health") return;
    // A child that cannot start, as for want of its project, has no health to pass.
    this.#order(start, passed);
    for (const resource of child.waves.flatMap((wave) => wave.resources))
      if (!resource.outsideUnitHealth && child.missedWhenAbsent?.(resource))
        this.#order(this.ofResource(resource).passed, passed);
  }
}
