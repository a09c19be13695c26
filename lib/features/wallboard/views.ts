import type { UnitState, WaveSummary } from "@/lib/model/report";

export interface WallboardTile {
  id: string;
  name: string;
  /** The unit's project, and its cluster where the board has several. */
  place: string;
  state: UnitState;
  status: string;
  cause: string;
  /** The deepest thing that is not ready, and why. */
  rootCause?: string;
  since?: number;
  waves: WaveSummary<string>[];
}

/** GET /api/v1/wallboard?cluster=&project=&namespace=&label= */
export interface WallboardView {
  now: number;
  /** Changes when the server is upgraded. */
  build: string;
  /** What the board is about: the cluster's context and the filters. */
  title: string;
  /** `reading` is partial. `stale` is old: `warning` says why, and `since` from when. */
  source: { state: "live" | "reading" | "stale" | "snapshot" | "git"; warning?: string; since?: number };
  verdict: { tone: "error" | "warning" | "unknown" | "ok"; title: string; detail?: string };
  /** The units in trouble, worst first. */
  tiles: WallboardTile[];
  /** Every unit is in exactly one. */
  counts: Record<"trouble" | "syncing" | "unknown" | "silenced" | "ready", number>;
}
