import type { ClusterState } from "@/lib/model/cluster";
import type { Config, RootConfig } from "@/lib/model/config";
import type { KubeObject } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import type { Resolver } from "@/server/base/network/network-policy";

/** A whole object, with its spec and status: a unit, a source that units name, or an AppProject. */
export interface LiveDefinition {
  object: KubeObject;
  /** The canonical id of the cluster that holds it. */
  cluster: string;
}

export interface RenderProgress {
  done: number;
  /** The total grows as units are found. */
  total: number;
  /** The id of the unit that was rendered last, if any was. */
  unit: string;
  /** The hosts that are being waited for. */
  fetching?: readonly string[];
}

/** How a render goes on without a host that is slow. The request outlives the render, and ends with its `signal`. */
export interface BackgroundFetching {
  /** How long the render waits for a source that it has no earlier answer for. */
  patienceMs: number;
  /** A request starts. The function that this gives is called at its end, with whether to render again. */
  onRequest(source: string): (isNews: boolean) => void;
}

export interface RenderOptions {
  /** The working folder. In a subfolder of a Git repository, files are still named from the repository's root. */
  folder?: string;
  /** Read this revision of the working folder in place of its files. */
  revision?: string;
  /** New text for files of the working folder, by the path that a Source gives. Null removes a file. */
  overlay?: ReadonlyMap<string, string | null>;
  /**
   * Replaces `config.roots`. A `path` may also be a Rendering's name. Paths and values files are relative to the
   * working folder; a values file may be absolute.
   */
  roots?: readonly RootConfig[];
  /** Relative stand-ins start at the working folder. */
  config?: Config;
  offline?: boolean;
  /** Hosts that may be called, with `*` as a wildcard and an optional port. Absent: public and known ones. */
  allowedHosts?: readonly string[];
  live?: readonly LiveDefinition[];
  /** What Helm is told of each destination, and what could be read there, by canonical id. */
  destinations?: ReadonlyMap<string, Pick<ClusterState, "kubernetesVersion" | "served"> & Partial<ClusterState>>;
  /** What an Application that needs a plugin renders to, if someone else knows. */
  pluginManifests?: (application: Ref) => Promise<readonly unknown[] | undefined>;
  /** Unless this is given, the render waits for every host. */
  background?: BackgroundFetching;
  onProgress?: (progress: RenderProgress) => void;
  signal?: AbortSignal;
}

export interface RendererSettings {
  /** Default: `WAVEGATE_CACHE_DIR`, else `wavegate` in the user's cache folder. */
  cacheFolder?: string;
  /** Programs that run at once. Default: one more than the cores. */
  concurrency?: number;
  /** The time limit for each call of a program, and each download. */
  timeoutMs?: number;
  /** How long a branch, tag or version range is trusted before its host is asked again. Default: 30 s. */
  refreshMs?: number;
  /** Default: the system's. */
  resolver?: Resolver;
}

/** The working folder, its revision or a root that was asked for does not exist. Its message is for the user. */
export class RenderInputError extends Error {}
