import type { ControllerSettings } from "@/lib/model/estate";
import type { HealthCheck } from "@/lib/model/health";
import type { Ref, Source } from "@/lib/model/ref";

export interface ArgoVersion {
  major: number;
  minor: number;
}

export const NEWEST_KNOWN_VERSION: ArgoVersion = { major: 3, minor: 5 };

/** The `versionFrom` of an installation whose version nothing tells. */
export const ASSUMED_VERSION = "the newest known";

export function isAtLeast(version: ArgoVersion, major: number, minor: number): boolean {
  return version.major > major || (version.major === major && version.minor >= minor);
}

/** What trying a script on made-up states of one kind showed. */
export type ProbeResult = Pick<HealthCheck, "proves" | "weakness" | "passesStaleStatus" | "broken">;

/** A user's Lua health script. */
export interface CustomCheck {
  /** `<group>/<Kind>`, `<Kind>` or a wildcard. */
  key: string;
  /** The script's key in `LiveObject.verdicts`. */
  scriptId: string;
  carrier: Ref;
  source?: Source;
  probe(group: string, kind: string): ProbeResult;
}

/** One installation of Argo CD. */
export interface ArgoInstance {
  /** Where the installation's `argocd-cm` lives. Absent when nothing was found and the defaults stand in. */
  namespace?: string;
  version: ArgoVersion;
  /** "--argocd-version", "the cluster", "the repository" or "the newest known". */
  versionFrom: string;
  /** Where the settings were found. `nowhere`: a custom check may exist out of sight. */
  settingsFrom: "cluster" | "repository" | "nowhere";
  /** The object that holds the settings, and the form that they take there. */
  carrier?: { ref: Ref; form: "argocd-cm" | "chart-values" | "argocd-resource"; source?: Source };
  /** The installation's web address, for links. */
  url?: string;
  /** Whether ApplicationSets may use RollingSync. Absent: not known. */
  progressiveSyncs?: boolean;
  /** Whether Argo CD leaves the kind alone. Without the destination's URL, only rules for all clusters count. */
  excludes(group: string, kind: string, server?: string): boolean;
  /** Patterns for the other namespaces whose Applications it syncs. */
  applicationNamespaces: readonly string[];
  customChecks: readonly CustomCheck[];
  /** The keys that have a customization of any type, a health script or not. */
  customizedKeys: ReadonlySet<string>;
}

export interface ArgoSettings extends ControllerSettings {
  /** The first installation is the default. */
  instances: readonly [ArgoInstance, ...ArgoInstance[]];
}

declare module "@/lib/model/estate" {
  interface Estate {
    argocd: ArgoSettings;
  }
}
