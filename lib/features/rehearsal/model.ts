import type { Message } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import type { Need } from "@/lib/analysis/needs/need";
import type * as clock from "./clock";

/* Every time here is in milliseconds from the start of the rebuild. */

export type Milestone =
  | { event: "started"; unit: Unit }
  | { event: "retried"; unit: Unit; attempt: number }
  | { event: "applied"; unit: Unit; step: number }
  | { event: "failed"; unit: Unit; attempt: number }
  | { event: "served" | "ready"; unit: Unit; resource: Resource };

export type Signal = clock.Signal<Milestone>;
export type Link = clock.Link<Milestone>;
export type Process<Result = void> = Generator<clock.Wait<Milestone>, Result, void>;

export interface Slowness {
  /** The time from when the resource can start until it is ready. `Infinity`: it never comes up. */
  ms: number;
  /** The APIs that the resource creates come in the usual time, and only its readiness is late. */
  servesEarly?: boolean;
}

/** The controller takes this long to get round to a step. */
export interface LateStep {
  unit: Unit;
  step: number;
  ms: number;
}

/** One schedule out of all that can happen. Whatever it leaves out takes its usual time. */
export interface Scenario {
  slow?: ReadonlyMap<Resource, Slowness>;
  late?: readonly LateStep[];
  /** A check that reads only a child's health catches it in the instant before its first workload exists. */
  catchesEarlyHealth?: boolean;
  /** No fault but that of these needs can stop anything. */
  onlyFaults?: ReadonlySet<Need>;
}

export interface ResourceRun {
  readonly resource: Resource;
  readonly applied: Signal;
  readonly served: Signal;
  readonly ready: Signal;
  /** The controller believes the resource healthy. */
  readonly passed: Signal;
  /** When the resource had all that it needs to start. */
  begunAt?: number;
}

export interface Refusal {
  resource: Resource;
  /** The need that was unmet. Without it or `because`, nothing provides the resource's kind. */
  need?: Need;
  /** Why it is refused whenever it is tried, as a sentence. */
  because?: Message;
}

export interface Failure {
  /** When the controller saw the failure. The attempt can end later. */
  at: number;
  step: number;
  /** Nothing in the step was applied. */
  atDryRun: boolean;
  refusals: Refusal[];
  /** The resources that ran out of time. */
  unhealthy: Resource[];
}

export interface Attempt {
  /** Attempts count from 1. A long run of like failures is not recorded, so numbers can jump. */
  number: number;
  startedAt: number;
  /** By step: when the step was applied, and when its gate opened. */
  appliedAt: number[];
  passedAt: number[];
  failure?: Failure;
  endedAt?: number;
}

export interface UnitRun {
  readonly unit: Unit;
  readonly created: Signal;
  /** The unit's sync has ended, with everything applied. */
  readonly finished: Signal;
  /** Everything in the unit has passed its check as well. */
  readonly done: Signal;
  readonly attempts: Attempt[];
  gaveUpAt?: number;
  /** The last thing that the unit did. */
  last?: Link;
}
