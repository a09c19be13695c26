import type { Ref } from "@/lib/model/ref";
import type { SyncSummary, WaveState } from "@/lib/model/report";

/* History stores these as JSON. Every time is that at which Wavegate saw the change. */

export interface Period {
  from: number;
  to: number;
}

export interface WaveRecord {
  id: string;
  label: string;
  appliedAt?: number;
  passedAt?: number;
  readyAt?: number;
  /** Each lasts until the next. */
  states: { at: number; state: WaveState }[];
}

/** A wave that was under way while an operator before it was not ready. */
export interface Overlap {
  /** Of its finding. */
  id: string;
  /** The id of the wave that ran ahead. */
  wave: string;
  /** The id of the wave whose gate leaked. Absent when that gate is another unit's. */
  gate?: string;
  /** Absent for a viewer who may not see it. */
  cause?: Ref;
  from: number;
  /** Absent while it lasts. */
  to?: number;
  /** It ended because the cause became ready. */
  becameReady?: boolean;
}

/** One sync of a unit with all its attempts, until everything in it was really ready or it gave up. */
export interface SyncRecord {
  unit: string;
  phase: SyncSummary["phase"];
  revision?: string;
  /** As the controller tells it. */
  startedAt?: number;
  from: number;
  /** Absent while it lasts. */
  to?: number;
  /** It was under way when Wavegate first saw it. */
  joinedLate?: boolean;
  attempts: { at: number; number: number }[];
  waves: WaveRecord[];
  overlaps: Overlap[];
}
