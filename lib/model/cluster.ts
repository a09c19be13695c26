import type { Health } from "./health";
import type { KubeObject } from "./kube";
import type { KindKey } from "./ref";

/** What a user's Lua script or CEL expression said about an object, before the object was trimmed. */
export interface ScriptAnswer {
  /** Absent when the script returned no status, or failed. */
  health?: Health;
  message?: string;
  failed?: boolean;
}

/** A live object, trimmed to the fields that the analysis and the inspector need. Never mutated. */
export interface LiveObject extends KubeObject {
  /** What each health script said of the object, by script id. Snapshots store the field under this name. */
  verdicts?: Record<string, ScriptAnswer>;
}

/** How much is known of one kind. Only where it was listed does a missing object count as absent. */
export interface Coverage {
  /** `stale` was listed once but is not being watched now. `not-served` means that the API does not exist. */
  state: "listed" | "stale" | "loading" | "forbidden" | "failed" | "not-served";
  /** The namespaces listed. Absent: all. */
  namespaces?: readonly string[];
  /** When the kind entered this state. */
  since?: number;
  error?: string;
}

/** The analysis takes old objects as it takes fresh ones. Only the screen tells them apart. */
export const holdsObjects = ({ state }: Pick<Coverage, "state">) => state === "listed" || state === "stale";

/** Objects by name. */
export type Bucket = ReadonlyMap<string, LiveObject>;

/** The objects of one kind. A table is copied on write, so that whatever did not change keeps its identity. */
export interface KindTable {
  coverage: Coverage;
  /** Cluster-scoped objects are under the empty string. */
  namespaces: ReadonlyMap<string, Bucket>;
}

export interface ServedKind {
  versions: readonly string[];
  plural: string;
  namespaced: boolean;
}

export interface Connection {
  /** `recorded` is a dump or a snapshot. */
  state: "connecting" | "live" | "lost" | "recorded";
  since: number;
  error?: string;
}

export interface ClusterState {
  id: string;
  /** The kubeconfig context or the file that the state was read from. */
  origin?: string;
  /** The kubeconfig context, also of a snapshot. */
  context?: string;
  connection: Connection;
  kubernetesVersion?: string;
  /** What was taken for granted in reading a dump, as a sentence. */
  assumption?: string;
  /** Why each damaged file of a dump's folder was left out. */
  unread?: readonly string[];
  kinds: ReadonlyMap<KindKey, KindTable>;
  /** The kinds that discovery reports. A dump has none. */
  served?: ReadonlyMap<KindKey, ServedKind>;
  /** Keeps its identity until discovery changes, or something that `structure-change.ts` names. */
  structure: object;
}
