import type { ClusterState } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import type { LiveDefinition } from "../render/options";

/** Cluster state from a file. */
export interface Recorded {
  /** When it was taken. A dump does not say. */
  at?: number;
  /** The latest moment that a dump's objects tell of. */
  newestTime?: number;
  /**
   * A dump's objects are judged here. A snapshot's keep the verdicts that they had. After each verdict that comes from
   * another thread, `onVerdict` says that the next call will give more.
   */
  clusters(now: number, judge?: Judge, onVerdict?: () => void): ReadonlyMap<string, ClusterState>;
  /** Resolves when all verdicts have come, or the scripts have proved slow. */
  awaitVerdicts?(): Promise<void>;
  /** Units and their sources, for the renderer. A snapshot gives only the units that lost nothing to trimming. */
  definitions(): readonly LiveDefinition[];
}
