/* What a rehearsal and a controller tell each other. Times are milliseconds from the start of the rebuild. */
import type { ScriptAnswer } from "./cluster";
import type { Health } from "./health";
import type { Fields } from "./kube";
import type { Ref } from "./ref";
import type { Resource, Unit } from "./unit";

/** How a controller paces one unit. */
export interface Pace {
  /** The pause after a step is applied. */
  stepDelay: number;
  /** How long the controller waits for a step's checks. `Infinity` is endless. */
  timeout: number;
  /** How often the controller looks at a dependency that is not ready. */
  dependencyPoll: number;
  /** How often the controller looks for a missing input. Absent, or 0: it notices at once. */
  inputPoll?(input: Ref): number;
  /** The checks of the last step are part of the attempt, and one failure ends the wait for all. */
  checksInAttempt: boolean;
}

export interface SimulatedAttempt {
  /** Counts from 1. */
  number: number;
  startedAt: number;
  endedAt?: number;
  /** By step: when that step was applied. */
  appliedAt: number[];
  failure?: { atDryRun: boolean };
}

export interface SimulatedRefusal {
  resource: Resource;
  /** The API server's answer. */
  message: string;
}

export interface SimulatedFailure {
  atDryRun: boolean;
  refusals: SimulatedRefusal[];
  /** The resources that ran out of time. */
  unhealthy: Resource[];
}

/** One unit's sync at one time, in no controller's words yet. */
export interface SimulatedSync {
  unit: Unit;
  at: number;
  createdAt: number;
  phase: "waiting" | "running" | "retrying" | "failed" | "succeeded";
  /** The unit's resources by step, in the order of their apply. */
  steps: readonly (readonly Resource[])[];
  /** The attempts so far. The last is the current one. */
  attempts: readonly SimulatedAttempt[];
  /** The current attempt's failure, once the controller has seen it. */
  failure?: SimulatedFailure;
  /** What keeps the first attempt from starting. */
  awaited?: { ref: Ref; as: "dependency" | "missing-dependency" | "input" };
  /** What the controller's check says of a resource. */
  healthOf(resource: Resource): Health;
  hasPassed(resource: Resource): boolean;
  timestamp(at: number): string;
}

/** How a rehearsal imitates one controller. */
export interface Simulation {
  paceOf(unit: Unit): Pace;
  /** The status that the controller would write on the unit's own object. */
  statusOf(sync: SimulatedSync): Fields;
  /** What users' health scripts would have said of a resource, by script id. */
  scriptAnswers?(resource: Resource, hasPassed: boolean): Record<string, ScriptAnswer> | undefined;
}
