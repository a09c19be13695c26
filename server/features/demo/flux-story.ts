import type { Fields, KubeObject } from "@/lib/model/kube";
import type { Clock } from "./clock";
import {
  applied,
  checkingHealth,
  HELM_API,
  inventory,
  KUSTOMIZE_API,
  kustomization,
  refused,
  REVISION,
  SOURCE_API,
  waitingFor,
} from "./objects/flux";
import { condition, crd, namespace, object, operatorAccount, timestamp } from "./objects/object";
import { deployment } from "./objects/workloads";

/** The story has a cluster of its own, since the other one has Prometheus's CRDs already. */
export const FLUX_DEMO_CLUSTER = "staging";
export const FLUX_DEMO_REPOSITORY_URL = "https://git.example.com/platform/fleet.git";

/** When things happen, in seconds of the loop. */
const WHEN = { starts: -60, firstRefusal: -50, chartFetched: 35, operatorReady: 50, retried: 70 };

export const FLUX_CUES = Object.values(WHEN);

const NAMESPACE = "observability";
const CHART = "kube-prometheus-stack";
const MONITORING_API = "monitoring.coreos.com/v1";
const REFUSAL = `ServiceMonitor/traefik/traefik dry-run failed: no matches for kind "ServiceMonitor" in version "${MONITORING_API}"`;

function fluxItself(at: number): KubeObject[] {
  const controller = (name: string) => deployment({ name, namespace: "flux-system", at, readyAt: at });
  return [
    namespace("flux-system", at),
    crd(KUSTOMIZE_API, "Kustomization", "kustomizations", at),
    crd(HELM_API, "HelmRelease", "helmreleases", at),
    crd(SOURCE_API, "GitRepository", "gitrepositories", at),
    crd(SOURCE_API, "HelmRepository", "helmrepositories", at),
    ...["source-controller", "kustomize-controller", "helm-controller"].map(controller),
  ];
}

function sourceStatus(at: number, revision: string): Fields {
  return { observedGeneration: 1, artifact: { revision }, conditions: [condition("Ready", true, "Succeeded", at)] };
}

function chartContents({ at, reached }: Clock): KubeObject[] {
  const fetchedAt = at(WHEN.chartFetched);
  const labels = { "helm.toolkit.fluxcd.io/name": CHART, "helm.toolkit.fluxcd.io/namespace": NAMESPACE };
  const operator = { name: `${CHART}-operator`, namespace: NAMESPACE, at: fetchedAt };
  const image = "prometheus-operator/prometheus-operator:v0.85.0";
  return [
    crd(MONITORING_API, "ServiceMonitor", "servicemonitors", fetchedAt),
    ...operatorAccount(operator, "monitoring.coreos.com"),
    deployment({
      ...operator,
      image,
      readyAt: reached(WHEN.operatorReady),
      podSpec: { serviceAccountName: operator.name },
    }),
  ].map((made) => ({ ...made, metadata: { ...made.metadata, labels } }));
}

function releaseStatus(clock: Clock): Fields {
  const readyAt = clock.reached(WHEN.operatorReady);
  const fetchedAt = clock.reached(WHEN.chartFetched);
  if (readyAt)
    return {
      observedGeneration: 1,
      conditions: [condition("Ready", true, "InstallSucceeded", readyAt, "Helm install succeeded")],
      history: [{ chartName: CHART, chartVersion: "77.0.0", status: "deployed", lastDeployed: timestamp(readyAt) }],
      inventory: inventory(chartContents(clock)),
    };
  const waiting = `HelmChart '${NAMESPACE}/${NAMESPACE}-${CHART}' is not ready: no artifact available`;
  const ready = fetchedAt
    ? { ...condition("Ready", false, "Progressing", fetchedAt, "Running 'install' action"), status: "Unknown" }
    : condition("Ready", false, "SourceNotReady", clock.at(WHEN.starts), waiting);
  return { observedGeneration: -1, conditions: [ready] };
}

function observability(clock: Clock): KubeObject[] {
  const at = clock.at(WHEN.starts);
  const fetchedAt = clock.reached(WHEN.chartFetched);
  const sourceRef = { kind: "HelmRepository", name: "prometheus-community" };
  const outage = condition(
    "Ready",
    false,
    "Failed",
    at,
    "failed to fetch Helm repository index: 503 Service Unavailable",
  );
  const repository = {
    spec: { interval: "1h", url: "https://charts.example.com/prometheus-community" },
    status: fetchedAt ? sourceStatus(fetchedAt, "sha256:5d9f7") : { observedGeneration: -1, conditions: [outage] },
  };
  const release = {
    spec: { interval: "1h", chart: { spec: { chart: CHART, version: "77.0.0", sourceRef } } },
    status: releaseStatus(clock),
  };
  return [
    namespace(NAMESPACE, at),
    object(SOURCE_API, sourceRef.kind, { name: sourceRef.name, namespace: NAMESPACE, at }, repository),
    object(HELM_API, "HelmRelease", { name: CHART, namespace: NAMESPACE, at }, release),
  ];
}

function monitors({ second, at, reached }: Clock): { status: Fields; objects: KubeObject[] } {
  const appliedAt = reached(WHEN.retried);
  if (appliedAt) {
    const spec = { selector: { matchLabels: { app: "traefik" } }, endpoints: [{ port: "metrics" }] };
    const identity = { name: "traefik", namespace: "traefik", at: appliedAt };
    const objects = [object(MONITORING_API, "ServiceMonitor", identity, { spec })];
    return { status: applied(appliedAt, objects), objects };
  }
  if (second < WHEN.firstRefusal) return { status: waitingFor("traefik", at(WHEN.starts)), objects: [] };
  return { status: refused(REFUSAL, at(WHEN.firstRefusal)), objects: [] };
}

/** kube-prometheus-stack behind a `dependsOn` with no `wait`: a ServiceMonitor is refused until the chart is in. */
export function fluxStory(clock: Clock, installedAt: number): KubeObject[] {
  const at = clock.at(WHEN.starts);
  const stack = observability(clock);
  const readyAt = clock.reached(WHEN.firstRefusal);
  const traefik = [namespace("traefik", at), deployment({ name: "traefik", namespace: "traefik", at, readyAt })];
  const traefikStatus = readyAt ? applied(readyAt, traefik) : checkingHealth(at, traefik);
  const monitor = monitors(clock);
  const dependsOn = [{ name: "observability" }, { name: "traefik" }];
  const managed = [
    object(
      SOURCE_API,
      "GitRepository",
      { name: "flux-system", namespace: "flux-system", at },
      {
        spec: { interval: "1m", url: FLUX_DEMO_REPOSITORY_URL, ref: { branch: "main" } },
        status: sourceStatus(at, REVISION),
      },
    ),
    kustomization({ name: "observability", at }, { path: "./observability" }, applied(at, stack)),
    kustomization({ name: "traefik", at }, { path: "./ingress/controller", wait: true }, traefikStatus),
    kustomization(
      { name: "traefik-monitors", at },
      { path: "./ingress/monitors", retryInterval: "2m", dependsOn },
      monitor.status,
    ),
  ];
  const root = (status: Fields) =>
    kustomization({ name: "flux-system", at }, { path: "./clusters/staging", interval: "10m" }, status);
  return [
    ...fluxItself(installedAt),
    root(applied(at, [root({}), ...managed])),
    ...managed,
    ...stack,
    ...traefik,
    ...(clock.reached(WHEN.chartFetched) ? chartContents(clock) : []),
    ...monitor.objects,
  ];
}
