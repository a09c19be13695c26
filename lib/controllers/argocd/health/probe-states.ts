/** Made-up objects in states whose truth is known, to learn what a user's script lets through. */
import type { Fields, KubeObject } from "@/lib/model/kube";

const TIMESTAMP = "2024-01-01T00:00:00Z";
const GOOD_CONDITION =
  /Ready|Available|Healthy|Established|Synced|Succe|Complete|Installed|Accepted|Reconciled|Offered/;
const GOOD_PHASE = /^(ready|running|succe\w+|complete\w*|available|active|bound|healthy|green|ok)$/i;

function sample(group: string, kind: string, fields: Fields, generation = 1): KubeObject {
  const metadata = { name: "probe", namespace: "default", generation, creationTimestamp: TIMESTAMP };
  return { apiVersion: group ? `${group}/v1` : "v1", kind, metadata, spec: { replicas: 1 }, ...fields };
}

export interface ResourceStates {
  /** The object just created, before any controller has written to it. Kubernetes' own kinds always have a status. */
  unwritten?: KubeObject;
  empty: KubeObject;
  notReady: KubeObject;
  ready: KubeObject;
  /** The object as it is when ready for the previous spec. */
  stale: KubeObject;
}

/** `strings` are those in the script, so that the objects carry the conditions and phases that it asks about. */
export function resourceStates(group: string, kind: string, strings: ReadonlySet<string>): ResourceStates {
  const named = [...strings].filter((text) => /^\w+$/.test(text) && !/^(Not|Un)/.test(text));
  const types = new Set(["Ready", ...named.filter((text) => GOOD_CONDITION.test(text))]);
  const statusOf = (isReady: boolean) => {
    const phase = isReady ? (named.find((text) => text !== "Healthy" && GOOD_PHASE.test(text)) ?? "Ready") : "Pending";
    const [status, reason] = isReady ? ["True", "Available"] : ["False", "Creating"];
    const shared = { status, reason, message: reason, observedGeneration: 1, lastTransitionTime: TIMESTAMP };
    const conditions = [...types].map((type) => ({ type, ...shared }));
    const counts = { replicas: 1, readyReplicas: Number(isReady), availableReplicas: Number(isReady) };
    return { status: { observedGeneration: 1, phase, state: phase, ready: isReady, conditions, ...counts } };
  };
  const isCustom = group.includes(".") && !/^(apiextensions|apiregistration|networking)\.k8s\.io$/.test(group);
  return {
    unwritten: isCustom ? sample(group, kind, {}) : undefined,
    empty: sample(group, kind, { status: {} }),
    notReady: sample(group, kind, statusOf(false)),
    ready: sample(group, kind, statusOf(true)),
    stale: sample(group, kind, statusOf(true), 2),
  };
}

const SPEC = {
  project: "default",
  source: { repoURL: "https://git.example.com/probe.git", path: "probe", targetRevision: "v1" },
  destination: { server: "https://kubernetes.default.svc", namespace: "probe" },
  syncPolicy: { automated: {} },
};

/** The everyday upgrades. A check may notice one and miss another. */
const SOURCE_CHANGES = [
  { targetRevision: "v2" },
  { helm: { valuesObject: { image: { tag: "v2" } } } },
  { helm: { values: "image: v2" } },
  { helm: { parameters: [{ name: "image", value: "v2" }] } },
  { kustomize: { images: ["probe:v2"] } },
];

function application(health: string, sync: "Synced" | "OutOfSync", phase?: string, change = {}): KubeObject {
  const { source, destination } = SPEC;
  const revision = "0".repeat(40);
  const operation = { sync: { revision }, initiatedBy: { automated: true } };
  const isRunning = phase === "Running";
  const times = { startedAt: TIMESTAMP, finishedAt: isRunning ? undefined : TIMESTAMP };
  return sample("argoproj.io", "Application", {
    spec: { ...SPEC, source: { ...source, ...change } },
    operation: isRunning ? operation : undefined,
    status: {
      health: { status: health, lastTransitionTime: TIMESTAMP },
      sync: { status: sync, revision, comparedTo: { source, destination } },
      resources: [{ version: "v1", kind: "ConfigMap", namespace: "probe", name: "probe", status: sync }],
      operationState: phase && { phase, message: phase, operation, syncResult: { revision, source }, ...times },
      history: phase === "Succeeded" ? [{ id: 0, revision, source, deployedAt: TIMESTAMP }] : undefined,
      reconciledAt: TIMESTAMP,
      summary: {},
    },
  });
}

export const APPLICATION_STATES = {
  unwritten: sample("argoproj.io", "Application", { spec: SPEC }),
  missing: application("Missing", "OutOfSync"),
  /**
   * These Applications are Healthy only because so little of them exists: before the sync starts, and while it runs.
   */
  healthyEarly: [application("Healthy", "OutOfSync"), application("Healthy", "OutOfSync", "Running")],
  syncedOnly: application("Progressing", "Synced", "Succeeded"),
  ready: application("Healthy", "Synced", "Succeeded"),
  stale: SOURCE_CHANGES.map((change) => application("Healthy", "Synced", "Succeeded", change)),
};
