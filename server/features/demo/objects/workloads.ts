import type { Fields, KubeObject } from "@/lib/model/kube";
import { condition, object, timestamp, type Identity } from "./object";

export interface Workload extends Identity {
  /** Under the example registry. */
  image?: string;
  replicas?: number;
  /** When its Pods became ready. Absent: they are not. */
  readyAt?: number;
  podSpec?: Fields;
}

export const REGISTRY = "registry.example.com";

export function imageOf({ name, image = `${name}:1.0.0` }: Pick<Workload, "name" | "image">): string {
  return `${REGISTRY}/${image}`;
}

function podSpecOf(workload: Workload): Fields {
  return { containers: [{ name: workload.name, image: imageOf(workload) }], ...workload.podSpec };
}

export function workloadSpec(workload: Workload): Fields {
  const labels = { app: workload.name };
  const template = { metadata: { labels }, spec: podSpecOf(workload) };
  return { replicas: workload.replicas ?? 1, selector: { matchLabels: labels }, template };
}

export function deployment(workload: Workload): KubeObject {
  const { at, readyAt, replicas = 1 } = workload;
  const isReady = readyAt !== undefined;
  const progress = condition("Progressing", true, isReady ? "NewReplicaSetAvailable" : "ReplicaSetUpdated", at);
  const status = {
    observedGeneration: 1,
    replicas,
    updatedReplicas: replicas,
    ...(isReady ? { readyReplicas: replicas, availableReplicas: replicas } : { unavailableReplicas: replicas }),
    conditions: [
      condition("Available", isReady, `MinimumReplicas${isReady ? "Available" : "Unavailable"}`, readyAt ?? at),
      { ...progress, lastUpdateTime: timestamp(readyAt ?? at) },
    ],
  };
  const spec = { ...workloadSpec(workload), progressDeadlineSeconds: 600 };
  return object("apps/v1", "Deployment", workload, { spec, status });
}

/** A Pod of a workload. Until it is ready, its container waits for the reason given. */
export function pod(workload: Workload, reason = "ContainerCreating", message?: string): KubeObject {
  const { name, at, readyAt } = workload;
  const ready = readyAt !== undefined;
  const state = ready ? { running: { startedAt: timestamp(readyAt) } } : { waiting: { reason, message } };
  const status = {
    phase: ready ? "Running" : "Pending",
    conditions: [
      condition("PodScheduled", true, "", at),
      condition("Ready", ready, ready ? "" : "ContainersNotReady", readyAt ?? at),
    ],
    containerStatuses: [{ name, image: imageOf(workload), imageID: "", ready, restartCount: 0, state }],
  };
  const identity = { ...workload, name: `${name}-5d9f7-q2w8x`, labels: { app: name, ...workload.labels } };
  return object("v1", "Pod", identity, { spec: podSpecOf(workload), status });
}

export function service(workload: Workload, name = workload.name): KubeObject {
  const spec = { type: "ClusterIP", selector: { app: workload.name }, ports: [{ port: 443 }] };
  return object("v1", "Service", { ...workload, name }, { spec });
}

export function endpointSlice(workload: Workload, serviceName = workload.name): KubeObject {
  const identity = { ...workload, name: `${serviceName}-x7k2p`, labels: { "kubernetes.io/service-name": serviceName } };
  const endpoints = [{ addresses: ["192.0.2.10"], conditions: { ready: workload.readyAt !== undefined } }];
  return object("discovery.k8s.io/v1", "EndpointSlice", identity, { addressType: "IPv4", endpoints });
}

export interface Webhook extends Identity {
  hook: string;
  group: string;
  service: { name: string; namespace?: string };
  caBundle?: string;
}

/** A configuration with one fail-closed webhook over a whole API group. */
export function validatingWebhook({ hook, group, service, caBundle = "ZXhhbXBsZQ==", ...identity }: Webhook) {
  const webhook = {
    name: hook,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    failurePolicy: "Fail",
    clientConfig: { service: { name: service.name, namespace: service.namespace, path: "/validate" }, caBundle },
    rules: [{ apiGroups: [group], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: ["*"] }],
  };
  return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", identity, { webhooks: [webhook] });
}
