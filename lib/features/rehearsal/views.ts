import type { UnitView } from "@/lib/view/views";
import type { SyncRecord } from "../history/model";
import type { Severity } from "@/lib/model/finding";
import type { Ref } from "@/lib/model/ref";
import type { UnitCoverage } from "@/lib/model/report";

/* What a rehearsal tells. Every `at` is in milliseconds from the start of the simulation. */

export interface RehearsedUnit {
  id: string;
  ref: Ref;
  /** `held` only waits for a unit that is `stuck`. An `unknown` one was not read, or holds one that was not. */
  state: "converged" | "stuck" | "held" | "unknown";
  /** When all of the unit was ready, or when it last did something. */
  at: number;
  attempts: number;
  /** Why the unit did not converge. */
  reason?: string;
}

export interface RehearsedDeletion {
  ref: Ref;
  /** The id of the unit that deletes it. A root has none. */
  unit?: string;
  at: number;
  /** Absent if it never goes. */
  goneAt?: number;
  /** Why its finalizer is never cleared. */
  hangs?: string;
}

export interface RehearsedRace {
  finding: string;
  /** The id of the unit that loses the race. */
  unit: string;
  provider: Ref;
  consumer: Ref;
  /** How slow the provider must be for the race to be lost, and for the failure to be permanent, in milliseconds. */
  lostAfter: number;
  permanentAfter?: number;
  summary: string;
}

/** GET /api/v1/rehearsal, and `wavegate rehearse --format json`. */
export interface RehearsalView {
  /** Nothing here was seen on a cluster. */
  simulation: true;
  when: "rebuild" | "change" | "teardown";
  root?: string;
  /** The whole estate was read or judged from the catalog, and comes up. */
  converged: boolean;
  /** `unknown`: nothing gets stuck, but something was not read. */
  outcome: "converged" | "stuck" | "unknown";
  coverage: UnitCoverage;
  /** The units that were not read, by cure. */
  notRead: { cure: string; units: Ref[] }[];
  /** The time until the last thing happened. */
  duration: number;
  summary: string;
  /** The what-ifs in force. Without `ms`, the named operator never comes up. */
  whatIfs: { name: string; ms?: number }[];
  race?: RehearsedRace;
  /** The units, stuck ones first. Of a change, only those that it syncs or deletes. */
  units: RehearsedUnit[];
  /** The deletions that start, in their order. */
  deletions: RehearsedDeletion[];
  /** The chain of waits that led to the end, or to the first unit that is stuck. */
  criticalPath: { at: number; unit: string; text: string }[];
  assumptions: string[];
  /** The names that a what-if can take. */
  operators: string[];
  /** The findings that can be rehearsed as a race. */
  races: { finding: string; severity: Severity; message: string }[];
}

/** GET /api/v1/rehearsal/unit : one unit at one simulated time. */
export interface RehearsedUnitView {
  simulation: true;
  /** The start of the rebuild on the clock that `view` and `sync` use. */
  origin: number;
  at: number;
  view: UnitView;
  sync: SyncRecord;
  /** The times at which something changes for this unit. */
  moments: number[];
}
