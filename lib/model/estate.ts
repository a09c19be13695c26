import type { ClusterState } from "./cluster";
import type { Config } from "./config";
import type { HealthCheckProblem } from "./health";
import type { Message } from "./message";
import type { Ref } from "./ref";
import type { Rendering } from "./rendering";
import type { ControllerName } from "./unit";

/** A wave that was seen to go ahead of an operator. The controller keeps no record of it. */
export interface SeenEarlyWave {
  /** The id of the finding that told of it. */
  id: string;
  unit: string;
  cause: Ref;
  subjects: Ref[];
  /** What the finding said at the time. */
  message: Message;
  reason?: string;
  seenAt: number;
  /** When the wave went. Absent in history that an older release recorded. */
  since?: number;
}

/** The transitions seen while watching. `remember` derives the next one from each Report. */
export interface Seen {
  /** The early waves, by finding id. */
  earlyWaves: ReadonlyMap<string, SeenEarlyWave>;
  /** By ref key: each operator that was ready, and when it was seen to stop being so. */
  readyOperators: ReadonlyMap<string, { uid?: string; lostAt?: number }>;
}

export const NOTHING_SEEN: Seen = { earlyWaves: new Map(), readyOperators: new Map() };

/** What all may read of a controller's settings. The controller's own folder declares the rest. */
export interface ControllerSettings {
  problems: readonly HealthCheckProblem[];
}

/**
 * All the input at one time, with each controller's settings under its name. Immutable: a part that did not change
 * keeps its identity from one Estate to the next.
 */
export interface Estate extends Partial<Record<ControllerName, ControllerSettings>> {
  now: number;
  rendering?: Rendering;
  /** The live clusters, by canonical id. With none, the analysis judges a fresh cluster. */
  clusters: ReadonlyMap<string, ClusterState>;
  config: Config;
  seen: Seen;
}
