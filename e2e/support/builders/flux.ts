import { defaultArgoSettings } from "@/lib/controllers/argocd/settings/defaults";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { NOTHING_SEEN, type Estate } from "@/lib/model/estate";
import type { KubeObject } from "@/lib/model/kube";
import { refOf, unitId } from "@/lib/model/ref";
import { object, REMOTE } from "./manifests";

export const NOW = Date.parse("2026-03-02T12:00:00Z");

export const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();

export function kustomization(name: string, spec = {}, status?: object) {
  const common = { interval: "10m", path: `./${name}`, sourceRef: { kind: "GitRepository", name: "flux-system" } };
  const id = name.includes("/") ? name : `flux-system/${name}`;
  return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", id, { spec: { ...common, ...spec }, status });
}

export const gitRepository = (name = "flux-system", spec = {}) =>
  object("source.toolkit.fluxcd.io/v1", "GitRepository", `flux-system/${name}`, { spec: { url: REMOTE, ...spec } });

export function release(id: string, spec = {}, status?: object) {
  const chart = { spec: { chart: id.split("/").pop(), sourceRef: { kind: "HelmRepository", name: "charts" } } };
  return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", id, { spec: { chart, ...spec }, status });
}

export function resourceSet(name: string, spec = {}) {
  return object("fluxcd.controlplane.io/v1", "ResourceSet", `flux-system/${name}`, { spec });
}

/** `git` pairs each unit's definition with what it applies. A HelmRelease with nothing has an unread chart. */
export function estateOf(
  git: [KubeObject, ...(KubeObject | { object: KubeObject })[]][],
  live: KubeObject[] = [],
): Estate {
  const source = { file: "units.yaml" };
  const units = git.map(([definition, ...contents]) => {
    const holder = git.find(([one, ...others]) => one !== definition && others.includes(definition));
    const isUnread = definition.kind === "HelmRelease" && contents.length === 0;
    return {
      ref: refOf(definition),
      definition: { object: definition, source },
      parent: holder && unitId(refOf(holder[0])),
      manifests: contents.map((one) => ("kind" in one ? { object: one, source } : one)),
      unread: isUnread ? [{ type: "chart" as const, name: definition.metadata.name, reason: "Offline." }] : [],
      failures: [],
    };
  });
  const nothing = { bootstrap: [], settings: [], settingCharts: [], clusters: [], failures: [], unread: [] };
  return {
    now: NOW,
    rendering: git.length > 0 ? { name: ".", units, ...nothing } : undefined,
    clusters: new Map(live.length > 0 ? [["in-cluster", clusterFromObjects(live, NOW)]] : []),
    argocd: defaultArgoSettings(),
    config: DEFAULT_CONFIG,
    seen: NOTHING_SEEN,
  };
}
