import type { ArgoSettings } from "@/lib/controllers/argocd/settings/model";
import type { FluxSettings } from "@/lib/controllers/flux/expressions";
import type { ClusterState } from "./cluster";
import type { Config } from "./config";
import type { Message } from "./message";
import type { Ref } from "./ref";
import type { Rendering } from "./rendering";

/** A wave that was seen to go ahead of an operator. The controller keeps no record of it. */
export interface SeenEarlyWave {
  /** Of its finding. */
  id: string;
  unit: string;
  cause: Ref;
  subjects: Ref[];
  /** What was said at the time. */
  message: Message;
  seenAt: number;
}

/** The transitions seen while watching. `remember` derives the next one from each Report. */
export interface Seen {
  /** By finding id. */
  earlyWaves: ReadonlyMap<string, SeenEarlyWave>;
  /** By ref key: each operator that was ready, and when it was seen to stop being so. */
  readyOperators: ReadonlyMap<string, { uid?: string; lostAt?: number }>;
}

export const NOTHING_SEEN: Seen = { earlyWaves: new Map(), readyOperators: new Map() };

/** All the input at one moment. Immutable: a part that did not change keeps its identity from one to the next. */
export interface Estate {
  now: number;
  rendering?: Rendering;
  /** By canonical id. With none, the analysis judges a fresh cluster. */
  clusters: ReadonlyMap<string, ClusterState>;
  argocd: ArgoSettings;
  /** Absent: no CEL expression was run, so what each proves is unknown. */
  flux?: FluxSettings;
  config: Config;
  seen: Seen;
}
