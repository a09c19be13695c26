import { ASSUMED_VERSION, NEWEST_KNOWN_VERSION, type ArgoInstance, type ArgoSettings, type ArgoVersion } from "./model";
import { exclusionsOf } from "./exclusions";

/** An Argo CD that nobody has configured. */
export function defaultArgoSettings(version?: ArgoVersion): ArgoSettings {
  const instance: ArgoInstance = {
    version: version ?? NEWEST_KNOWN_VERSION,
    versionFrom: version ? "--argocd-version" : ASSUMED_VERSION,
    settingsFrom: "nowhere",
    excludes: exclusionsOf({}),
    applicationNamespaces: [],
    customChecks: [],
    customizedKeys: new Set(),
  };
  return { instances: [instance], problems: [] };
}
