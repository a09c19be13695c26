import { setTimeout as sleep } from "node:timers/promises";
import type { Plan } from "../estates/plan";
import type { Happening, Run } from "../trace";
import type { UnitState } from "./driver";
import type { Schedule } from "./schedule";

/** Longer than Argo CD's round of comparisons, and Flux's polls for health and dependencies. */
const STILL_MS = 20_000;
/** Only after this long is an estate called stuck. */
const STUCK_MS = 60_000;
/** A webhook has 30 s. */
const SLOW_APPLY_MS = 22_000;

/** One estate on a running controller: what has happened to it, and who is being held back. */
export class Trial {
  readonly #times = new Map<Happening, number>();
  readonly #units = new Map<string, { phase: UnitState["phase"]; failures: number[] }>();
  readonly #held = new Map<string, () => void>();
  readonly #awaited = new Map<Happening, (() => void)[]>();
  readonly #unready = new Set<string>();
  readonly #started = new Set<string>();
  #movedAt = Date.now();

  constructor(
    readonly plan: Plan,
    readonly schedule: Schedule,
  ) {}

  has(happening: Happening): boolean {
    return this.#times.has(happening);
  }

  record(happening: Happening, time = Date.now()): void {
    if (this.has(happening)) return;
    this.#times.set(happening, time);
    this.#move();
    for (const resolve of this.#awaited.get(happening) ?? []) resolve();
  }

  async after(happening: Happening): Promise<void> {
    if (this.has(happening)) return;
    await new Promise<void>((resolve) =>
      this.#awaited.set(happening, [...(this.#awaited.get(happening) ?? []), resolve]),
    );
  }

  /** Ends once the estate has done all that it can do without the one that is held. */
  hold(key: string): Promise<void> {
    return new Promise((resolve) => this.#held.set(key, resolve));
  }

  async slowApply(): Promise<void> {
    this.#move(Date.now() + SLOW_APPLY_MS);
    await sleep(SLOW_APPLY_MS);
  }

  /** The estate has not converged until this work is done. */
  async starting(key: string, work: Promise<void>): Promise<void> {
    this.#unready.add(key);
    await work;
    this.#unready.delete(key);
    // Each retry makes its hooks again, which is no progress.
    if (!this.#started.has(key)) this.#move();
    this.#started.add(key);
  }

  seeUnit(key: string, { phase, lackingCrd }: UnitState): void {
    const before = this.#units.get(key);
    const failures = before?.failures ?? [];
    if (phase === "failing" && before?.phase !== "failing") failures.push(Date.now());
    if (phase !== before?.phase && (failures.length === 0 || phase === "succeeded")) this.#move();
    this.#units.set(key, { phase, failures });
    for (const consumer of lackingCrd) this.record(`no-crd ${consumer}`);
    if (phase === "gave-up") this.record(`gave-up ${key}`);
  }

  /** Lets one that is held go on, if the rest has come to a stop. Tells whether the run is over. */
  advance(): boolean {
    const place = (key: string) => this.schedule.last.indexOf(key);
    const [next] = [...this.#held.keys()].sort((a, b) => place(a) - place(b));
    if (next === undefined) return this.#converged() ? this.#isStill(STILL_MS, 0) : this.#isStill(STUCK_MS, 2);
    if (this.#isStill(STILL_MS, 1)) {
      this.#held.get(next)?.();
      this.#held.delete(next);
      this.#move();
    }
    return false;
  }

  /** For a run that does not come to a stop. */
  describe(): string {
    const units = [...this.#units].map(([key, { phase }]) => `${key} is ${phase}`);
    return `${this.plan.id}: ${[...units, ...[...this.#held.keys()].map((key) => `${key} is held`)].join(", ")}`;
  }

  run(): Run {
    const happenings = [...this.#times].sort(([, a], [, b]) => a - b).map(([happening]) => happening);
    return { happenings, converged: this.#converged() };
  }

  #move(time = Date.now()): void {
    this.#movedAt = Math.max(this.#movedAt, time);
  }

  #converged(): boolean {
    const phases = [...this.#units.values()].map(({ phase }) => phase);
    return phases.length > 0 && phases.every((phase) => phase === "succeeded") && this.#unready.size === 0;
  }

  /** Nothing new has happened for a while, and a unit that retries without end has failed again meanwhile. */
  #isStill(ms: number, failuresWanted: number): boolean {
    return (
      this.#units.size > 0 &&
      Date.now() - this.#movedAt > ms &&
      [...this.#units].every(
        ([key, { phase, failures }]) =>
          this.#held.has(key) ||
          (phase !== "busy" && phase !== "failing") ||
          failures.filter((time) => time > this.#movedAt).length >= Math.max(failuresWanted, 1),
      )
    );
  }
}
