import type { ReportedSummary, UnitState, WaveSummary } from "@/lib/model/report";
import type { ControllerName } from "@/lib/model/unit";

export interface WallboardTile {
  id: string;
  name: string;
  /** The unit's project, and its cluster where the board has several. */
  place: string;
  state: UnitState;
  status: string;
  controller: ControllerName;
  reported?: ReportedSummary;
  cause: string;
  /** The deepest thing that is not ready, and why. */
  rootCause?: string;
  since?: number;
  /** Set while the unit's cluster is lost: the time of the last data. */
  lastSeenAt?: number;
  waves: WaveSummary<string>[];
}

/** What is wrong, told once for all the units that have it. */
export interface WallboardCause {
  id: string;
  severity: "error" | "warning";
  /** Where the fault is: "GitRepository platform", "12 Pods". */
  object?: string;
  /** The fault in a few words: "authentication required". */
  gist: string;
  /** The rest of what the object reports. */
  context?: string;
  since?: number;
  /** The ids of its tiles. A cause that no unit owns has none. */
  tiles: string[];
}

/** The states that have no tile and a count of their own. */
export type CalmState = Exclude<UnitState, "failing" | "stuck" | "rollout-failed" | "warning" | "planned">;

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
  /** Every tile is in exactly one. Errors come first, and then the widest. */
  causes: WallboardCause[];
  /** Every unit is in exactly one. A stale board has the counts that it last saw. */
  counts: Record<"trouble" | "silenced" | CalmState, number>;
}
