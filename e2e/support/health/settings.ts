import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import { loadArgoSettings } from "@/server/sources/lua-checks/load-argo-settings";

export const HEALTH = "resource.customizations.health.";

export const argoCm = (data, namespace = "argocd") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "argocd-cm", namespace },
  data,
});

export const clustersOf = (...objects) => new Map([[HOME_CLUSTER, clusterFromObjects(objects, 0)]]);

export function renderingOf(parts: Partial<Rendering>): Rendering {
  const empty = { units: [], bootstrap: [], settings: [], settingCharts: [], clusters: [], failures: [], unread: [] };
  return { name: "root", ...empty, ...parts };
}

/** The settings of a cluster whose `argocd-cm` holds this data. */
export async function loadData(data) {
  const { settings, judge } = await loadArgoSettings({ clusters: clustersOf(argoCm(data)) });
  return { settings, judge, instance: settings.instances[0], problems: settings.problems };
}
