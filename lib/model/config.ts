/** `wavegate.yaml`, checked and with its defaults filled in. */
export interface Config {
  roots: RootConfig[];
  /** Local stand-ins: a repository URL, or a chart name, to a folder. */
  repos: Record<string, string>;
  charts: Record<string, string>;
  /** What an Argo CD plugin, by name, really is. `*` covers plugins that an Application does not name. */
  plugins: Record<string, "kustomize" | "helm" | "directory">;
  clusters: KnownCluster[];
  providers: DeclaredProvider[];
  needs: DeclaredNeed[];
  ignore: Ignore[];
  /** Silences keep units off the wallboard and out of alerts. */
  silences: Silence[];
  waves: NamedWave[];
  argocdVersion?: string;
  stuckAfterSeconds: number;
  /** Viewers may be limited, so each unit is held to its tenant's bounds. `--access` sets it, and no file can. */
  hasTenants?: boolean;
}

export interface RootConfig {
  /** Roots with the same name are one estate; other names are alternatives. */
  name?: string;
  path: string;
  values?: string[];
  set?: string[];
  releaseName?: string;
}

/** A destination. Its name is the cluster's canonical id. */
export interface KnownCluster {
  name: string;
  server?: string;
  /** The kubeconfig context that reaches the cluster. */
  context?: string;
  /** This destination was found to be the cluster that the controller runs in. */
  isHome?: boolean;
  /** The one project that its registration is scoped to. */
  project?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** Picks objects. Every field that is given must match; `*` in a value matches any run of characters. */
export interface Selector {
  group?: string;
  kind?: string;
  namespace?: string;
  name?: string;
  cluster?: string;
}

export interface DeclaredProvider {
  /** What installs the provider. Absent: the platform or a bootstrap step, before any sync. */
  by?: Selector;
  apiGroups?: string[];
  objects?: Selector[];
  /** The provider's admission webhook refuses these groups until the provider is ready. */
  webhook?: boolean;
  reason?: string;
}

export interface DeclaredNeed {
  consumer: Selector;
  provider: Selector;
  moment: "apply" | "ready";
  reason?: string;
}

export interface Ignore {
  id?: string;
  rule?: string;
  unit?: Selector;
  cause?: Selector;
  subject?: Selector;
  reason: string;
  expires?: number;
}

export interface Silence {
  unit: Selector;
  reason: string;
  expires: number;
}

/** A team's convention, such as "CRDs are -2". */
export interface NamedWave {
  name: string;
  wave: number;
  /** The units that follow the convention. Default: all. */
  units?: Selector;
  /** What must be in this wave. Without it, the name only labels the picture. */
  resources?: Selector[];
}

export const DEFAULT_CONFIG: Config = {
  roots: [],
  repos: {},
  charts: {},
  plugins: {},
  clusters: [],
  providers: [],
  needs: [],
  ignore: [],
  silences: [],
  waves: [],
  stuckAfterSeconds: 300,
};
