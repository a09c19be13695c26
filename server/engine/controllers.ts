/** Each controller's settings: its version and its health scripts, from Git and from the clusters. */
import { defaultArgoSettings } from "@/lib/controllers/argocd/settings/defaults";
import { parseArgoVersion } from "@/lib/controllers/argocd/settings/version";
import type { Estate } from "@/lib/model/estate";
import type { Judge } from "@/lib/model/judge";
import type { ControllerName } from "@/lib/model/unit";
import { createFluxLoader } from "@/server/sources/cel-checks/load-flux-settings";
import { loadArgoSettings } from "@/server/sources/lua-checks/load-argo-settings";

export type Settings = Pick<Estate, ControllerName>;

interface SettingsInput extends Pick<Estate, "rendering" | "clusters" | "config"> {
  /** The working folder, read only to give each problem its exact line. */
  folder?: string;
}

/** What is in force before anything has been read. */
export const defaultSettings = (): Settings => ({ argocd: defaultArgoSettings() });

/** Makes the loader for one root. It gives the same settings until their inputs change. */
export function createSettingsLoader(): (input: SettingsInput) => Promise<{ settings: Settings; judges: Judge[] }> {
  const loadFlux = createFluxLoader();
  return async ({ config: { argocdVersion }, ...input }) => {
    const version = argocdVersion === undefined ? undefined : parseArgoVersion(argocdVersion);
    const argocd = await loadArgoSettings({ ...input, version });
    const flux = loadFlux(input);
    return { settings: { argocd: argocd.settings, flux: flux.settings }, judges: [argocd.judge, flux.judge] };
  };
}
