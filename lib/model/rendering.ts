import type { BootstrapSign } from "./bootstrap";
import type { KnownCluster, RootConfig } from "./config";
import type { Fields, KubeObject } from "./kube";
import type { Ref, Source } from "./ref";

/**
 * An object that Git wants, as rendered: no namespace is filled in. A Secret keeps its keys but not its values.
 * Other objects are whole, so only names may be copied from them into a Report.
 */
export interface Manifest {
  object: KubeObject;
  source?: Source;
  /** The chart that rendered it, if any. */
  chart?: string;
}

/** A part of a unit that could not be read. The catalog may know what it holds. */
export interface UnreadPart {
  type: "chart" | "git" | "oci" | "url" | "plugin" | "path" | "generator";
  /** The chart's name, or else the URL, plugin or path. Free of credentials. */
  name: string;
  /** Where a chart comes from. */
  repository?: string;
  /** The chart's version or range, as written. */
  version?: string;
  /** The values that a chart would get, merged. */
  values?: Fields;
  /** Some of the chart's values could not be read. */
  valuesIncomplete?: boolean;
  /** The chart's `crds/` folder would be left out. */
  skipsCrds?: boolean;
  /** The part is data for a ConfigMap or a patch, so it holds no objects. */
  dataOnly?: boolean;
  /** The part was read, but from a copy fetched earlier. */
  stale?: boolean;
  namespace?: string;
  /** Annotations that an overlay would add to everything in the part, such as a wave. */
  annotations?: Record<string, string>;
  reason: string;
  /** The flag or setting that would let Wavegate read the part. */
  hint?: string;
  /** The program that would have rendered the part, and is not installed. */
  missingProgram?: string;
  source?: Source;
}

/** A source that is at hand, and broken. */
export interface RenderFailure {
  message: string;
  source?: Source;
}

export interface RenderedUnit {
  /** The object that defines the unit, with its namespace and cluster filled in. */
  ref: Ref;
  definition: Manifest;
  /** The id of the unit that applies or generates this one. */
  parent?: string;
  /** What the unit applies. For an ApplicationSet, the Applications that it generates. */
  manifests: Manifest[];
  /** What it names outside its tenant's bounds, and `manifests` therefore lacks. */
  leftOut?: Ref[];
  unread: UnreadPart[];
  failures: RenderFailure[];
  /** What its charts' templates pass to `.Capabilities.APIVersions.Has`: `group/version` or `group/version/Kind`. */
  probedApis?: string[];
  /** The commit of the unit's first Git source. A working folder has that of its HEAD. */
  revision?: string;
  /** The head of the branch that the unit tracks, when the cluster is syncing another commit. */
  newerRevision?: string;
  /** Where `revision` was read. The URL is given where the definition does not hold it. */
  origin?: { url?: string; isWorkingFolder?: boolean };
}

/** The values that a root chart lacks. Paths start at the repository's top. */
export interface WantedValues {
  chart: string;
  /** The keys that are empty, though the chart's templates use them. */
  keys: string[];
  /** The values files beside the chart, which are likely one for each cluster. */
  files: string[];
}

/** What Git wants for one estate. Alternative roots and overlays each have a Rendering of their own. */
export interface Rendering {
  /** The name of this alternative, as `--root` takes it. */
  name: string;
  /** Where rendering starts. Paths start at the repository's top. */
  roots?: RootConfig[];
  wantedValues?: WantedValues[];
  /** The working folder's remote, free of credentials, and its state. */
  repository?: { url?: string; branch?: string; revision?: string; modified?: boolean };
  /** Parents come before their children. Each unit appears once. */
  units: RenderedUnit[];
  /** What a root holds besides units: applied by hand, before any sync. */
  bootstrap: Manifest[];
  /** API groups that a bootstrap step outside GitOps installs. */
  bootstrapGroups?: string[];
  /** Files outside every unit that name an object or an API group, and so may supply it before any sync. */
  bootstrapSigns?: BootstrapSign[];
  /** What was taken for granted in order to read the repository, a sentence each. */
  assumptions?: string[];
  /** Controller settings found in files that no unit reaches: `argocd-cm`, an ArgoCD resource and the like. */
  settings: Manifest[];
  /** Charts that no unit reaches and that may carry such settings in their values. */
  settingCharts: UnreadPart[];
  /** Destinations that the repository registers. */
  clusters: KnownCluster[];
  /** Broken files that belong to no unit. */
  failures: RenderFailure[];
  /** Roots that could not be read. */
  unread: UnreadPart[];
}
