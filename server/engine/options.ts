import type { Overrides } from "@/server/sources/cluster/kubeconfig";

/** Where an estate comes from. Relative paths are taken from the current folder. */
export interface SourceOptions {
  /** A working folder. Without one, Git is read at the URLs that the cluster's units name. */
  repo?: string;
  /** Read this revision of `repo` in place of its working tree. */
  revision?: string;
  /** New text for files of `repo`, by the path that a Source gives. Null removes a file. */
  overlay?: ReadonlyMap<string, string | null>;
  root?: string;
  values?: string[];
  set?: string[];
  releaseName?: string;
  /** Local stand-ins: a repository URL, or a chart name, to a folder. */
  repos?: Record<string, string>;
  charts?: Record<string, string>;
  /** A configuration file to use in place of the repository's `wavegate.yaml`. */
  config?: string;
  offline?: boolean;
  /** The only hosts that rendering may call. Absent: public and known ones. */
  allowHosts?: string[];
  cacheDir?: string;
  argocdVersion?: string;
  /** Some viewers may be limited to their own units. */
  hasTenants?: boolean;
  /** Read a live cluster. `{}` is the current context. */
  cluster?: ClusterOptions;
  /** A snapshot, or `kubectl get` dumps: files, folders, or `-` for standard input. */
  snapshot?: string | readonly string[];
  /** The moment of a snapshot that carries none. */
  now?: number;
  /** Aborts the rendering. */
  signal?: AbortSignal;
  onProgress?: (text: string, isFetching?: boolean) => void;
}

export interface ClusterOptions {
  kubeconfig?: string;
  /** The first is the controller's own cluster; the others are destinations. */
  contexts?: string[];
  /** From kubectl's flags, such as `--as`. */
  overrides?: Overrides;
  /** Read only these namespaces. */
  namespaces?: string[];
  /** Read only the units of these Argo CD projects. */
  projects?: string[];
  /** Read only the Applications that deploy to these clusters, by name or server URL. */
  destinations?: string[];
  /** Argo CD's API. Its token comes from the environment. */
  argocdUrl?: string;
}

/** Tokens come from the environment: `WAVEGATE_TOKEN` and `WAVEGATE_WALLBOARD_TOKEN`. */
export interface ListenOptions {
  /** Default: 127.0.0.1. */
  host?: string;
  /** 0 picks a free one. */
  port: number;
  /** `--access FILE`: the sign-on proxy, and what each group may see. */
  accessFile?: string;
  /** `--trusted-proxy`: addresses or CIDR ranges whose sign-on headers are believed. */
  trustedProxies?: string[];
  /** `--public-host`: names under which viewers reach the server. */
  publicHosts?: string[];
  /** `--no-auth`. */
  noAuth?: boolean;
}

export interface HistoryOptions {
  /** The file, or false to record nothing. Default: one for each estate, in the user's state folder. */
  history?: string | false;
  historyDays?: number;
  historyMb?: number;
}
