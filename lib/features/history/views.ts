import type { Period, SyncRecord } from "./model";
import type { Ref } from "@/lib/model/ref";

/** GET /api/v1/syncs */
export interface SyncsView {
  now: number;
  /** The earliest moment that `at` can name. Absent when nothing is recorded. */
  earliest?: number;
  /** Newest first. */
  syncs: SyncRecord[];
}

/** GET /api/v1/timeline?id= */
export interface TimelineView extends SyncsView {
  /** When Wavegate was not running, or had lost one of the unit's clusters. Oldest first. */
  gaps: Period[];
}

export interface LeakingGate {
  unit: string;
  /** The label of the wave before the gate. Absent when the gate lies between units. */
  after?: string;
  /** The operator that was not ready, the last time. */
  cause?: Ref;
  /** It leaked in `leaks` of the unit's `syncs`. */
  leaks: number;
  syncs: number;
  /** A moment of the last leak, for `at`. */
  lastAt: number;
}

/** GET /api/v1/leaks */
export interface LeaksView {
  /** The most frequent first. */
  gates: LeakingGate[];
}
