import type { Delta } from "@/lib/features/history/delta";
import type { SyncRecord } from "@/lib/features/history/model";

/** What one moment adds to the history. It is copied from the engine's thread to the archive's. */
export interface Entry {
  at: number;
  /** It begins an unbroken run of moments, so its changes are from nothing. */
  isFirst: boolean;
  /** When each cluster's present period of being watched began. The empty name is Wavegate itself. */
  watched: Map<string, number>;
  /** The parts that span the estate, which are too large to copy whole. */
  changes: { key: string; delta: Delta }[];
  /** The parts of units. `due` is when one had changed. */
  parts: { key: string; value: unknown; due?: number }[];
  endedParts: string[];
  syncs: SyncRecord[];
}

export const WAVEGATE_ITSELF = "";

/** The engine analyses at least every 2 s. After a longer silence than this, the machine was asleep. */
export const SILENCE_MS = 20_000;
