import type { Ref } from "@/lib/model/ref";
import type { SyncSummary, UnitSummary, WaveState } from "@/lib/model/report";

/* History stores these as JSON. Every time is that at which Wavegate saw the change. */

export interface Period {
  from: number;
  to: number;
}

/** What decides who may see a unit, as it was when the record was made. */
export type Owner = Pick<UnitSummary, "ref" | "project" | "namespace">;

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
  /** Of the unit that is or holds the cause. It is stored, and never served. */
  causeOwner?: Owner;
  from: number;
  /** Absent while it lasts. */
  to?: number;
  /** The cause was on its way to a new spec, and its old version served. */
  isUpgrade?: boolean;
  /** It ended because the cause became ready. */
  becameReady?: boolean;
}

/** One sync of a unit with all its attempts, until everything in it was really ready or it gave up. */
export interface SyncRecord {
  unit: string;
  /** Tells the unit from others that had its name. Both are absent in history that an older release recorded. */
  uid?: string;
  owner?: Owner;
  /** It is of a deleted unit, whose name another owner has taken. It is served, and never stored. */
  isFormer?: boolean;
  /** It applied only some of the resources, as a self-heal does. */
  isPartial?: boolean;
  phase: SyncSummary["phase"];
  revision?: string;
  /** As the controller tells it. */
  startedAt?: number;
  from: number;
  /** Absent while it lasts. */
  to?: number;
  gaveUpAt?: number;
  /** The unit was deleted before the sync was over. */
  wasDeleted?: boolean;
  /** It was under way when Wavegate first saw it. */
  joinedLate?: boolean;
  attempts: { at: number; number: number }[];
  waves: WaveRecord[];
  overlaps: Overlap[];
}
