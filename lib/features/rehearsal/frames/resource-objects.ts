/* The objects that a cluster would hold, with just enough status for the analysis to read them as it reads real ones. */
import type { LiveObject } from "@/lib/model/cluster";
import { KIND, SERVER_KINDS, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { apiVersionOf, fieldsAt, itemsAt, numberAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { parseKindKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { PACKAGE_KINDS } from "@/lib/analysis/needs/package-offers";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { existenceSuffices } from "@/lib/kube/readiness/existence";

/** How far a resource has come. Times are timestamps. */
export interface Progress {
  createdAt: string;
  readyAt?: string;
  passed: boolean;
  /** When the APIs that it makes at run time came. */
  servedAt?: string;
  /** When it missed its progress deadline. */
  overdueAt?: string;
  /** The API groups that it is the operator of. */
  groups: readonly string[];
}

/** All that any reader of readiness asks about. */
const GOOD_CONDITIONS = ["Ready", "Available", "Healthy", "Installed", "Established", "Offered", "Synced", "Serving"];
const SIMULATED = "Simulated";

export function objectOf(ref: Ref, version: string, createdAt: string, wanted?: KubeObject): KubeObject {
  const { group, kind, namespace, name } = ref;
  const { labels, annotations } = wanted?.metadata ?? {};
  const metadata = {
    name,
    namespace,
    labels,
    annotations,
    uid: "simulated",
    generation: 1,
    creationTimestamp: createdAt,
  };
  return { ...wanted, apiVersion: apiVersionOf(group, version), kind, metadata, status: undefined };
}

function conditionsAt({ createdAt, readyAt }: Progress, ...types: string[]): Fields[] {
  const shared = { status: readyAt ? "True" : "False", reason: SIMULATED, lastTransitionTime: readyAt ?? createdAt };
  return types.map((type) => ({ type, ...shared }));
}

function workloadStatus(progress: Progress, replicas: number): Fields {
  const { createdAt, readyAt, overdueAt } = progress;
  const available = readyAt ? replicas : 0;
  const reason = readyAt ? "NewReplicaSetAvailable" : overdueAt ? "ProgressDeadlineExceeded" : "ReplicaSetUpdated";
  const changedAt = readyAt ?? overdueAt ?? createdAt;
  const rollout = { type: "Progressing", status: !readyAt && overdueAt ? "False" : "True", reason };
  return {
    observedGeneration: 1,
    ...{ replicas, updatedReplicas: replicas, currentReplicas: replicas },
    ...{ readyReplicas: available, availableReplicas: available },
    ...{ desiredNumberScheduled: replicas, currentNumberScheduled: replicas, updatedNumberScheduled: replicas },
    ...{ numberAvailable: available, numberReady: available },
    conditions: [
      ...conditionsAt(progress, "Available"),
      { ...rollout, lastTransitionTime: changedAt, lastUpdateTime: changedAt },
    ],
  };
}

const withAddress = ({ readyAt }: Progress) => ({
  loadBalancer: { ingress: readyAt ? [{ hostname: "simulated" }] : [] },
});

const STATUSES: Partial<Record<KindKey, (progress: Progress) => Fields>> = {
  [KIND.job]: (progress) => ({ conditions: progress.readyAt ? conditionsAt(progress, "Complete") : [] }),
  [KIND.pod]: (progress) => ({
    phase: progress.readyAt ? "Succeeded" : "Pending",
    conditions: conditionsAt(progress, "Ready"),
  }),
  [KIND.claim]: ({ readyAt }) => ({ phase: readyAt ? "Bound" : "Pending" }),
  [KIND.catalogSource]: ({ readyAt }) => ({ connectionState: { lastObservedState: readyAt ? "READY" : "CONNECTING" } }),
  [KIND.service]: withAddress,
  "networking.k8s.io/Ingress": withAddress,
};

function statusOf({ kind, object, ref, check }: Resource, progress: Progress): Fields | undefined {
  if (SERVER_KINDS.includes(kind) || kind === KIND.replicaSet)
    return workloadStatus(progress, numberAt(object, "spec", "replicas") ?? 1);
  if (kind === KIND.subscription) return { state: "AtLatestKnown", currentCSV: ref.name, installedCSV: ref.name };
  const special = STATUSES[kind];
  if (special || existenceSuffices(kind) || WEBHOOK_KINDS.includes(kind)) return special?.(progress);
  // What fools a check is that the operator has written no Ready condition yet.
  const isSilent = !progress.readyAt && check.proves !== "readiness";
  return { conditions: conditionsAt(progress, ...GOOD_CONDITIONS.slice(isSilent ? 1 : 0)) };
}

/** Something injects the CA of a webhook, and the rehearsal does not wait for that. */
function withCa(object: KubeObject, kind: KindKey): KubeObject {
  const trusted = (holder: Fields) => ({
    ...holder,
    clientConfig: { ...fieldsAt(holder, "clientConfig"), caBundle: "simulated" },
  });
  if (WEBHOOK_KINDS.includes(kind)) return { ...object, webhooks: itemsAt(object, "webhooks").map(trusted) };
  const webhook = kind === KIND.crd ? fieldsAt(object, "spec", "conversion", "webhook") : undefined;
  const conversion = webhook && { ...fieldsAt(object, "spec", "conversion"), webhook: trusted(webhook) };
  return conversion ? { ...object, spec: { ...fieldsAt(object, "spec"), conversion } } : object;
}

/** What OLM makes of a package. */
function installedBy({ kind, ref, object }: Resource, progress: Progress): KubeObject[] {
  const { createdAt, readyAt, groups } = progress;
  const part = (group: string, partKind: string, namespace: string | undefined, labels?: Record<string, string>) => {
    const made = objectOf({ group, kind: partKind, namespace, name: ref.name }, "v1", createdAt);
    return { ...made, metadata: { ...made.metadata, labels } };
  };
  if (kind === KIND.clusterExtension) {
    const namespace = String(fieldsAt(object, "spec")?.namespace);
    const labels = { "olm.operatorframework.io/owner-name": ref.name };
    return [{ ...part("apps", "Deployment", namespace, labels), status: workloadStatus(progress, 1) }];
  }
  if (kind !== KIND.subscription) return [];
  const status = { phase: readyAt ? "Succeeded" : "Installing", lastTransitionTime: readyAt ?? createdAt };
  const owner = { "olm.owner": ref.name, "olm.owner.namespace": ref.namespace ?? "" };
  const webhooks = [{ name: ref.name, rules: [{ apiGroups: groups }] }];
  return [
    { ...part(ref.group, "ClusterServiceVersion", ref.namespace), status },
    ...(readyAt
      ? [{ ...part("admissionregistration.k8s.io", "ValidatingWebhookConfiguration", undefined, owner), webhooks }]
      : []),
  ];
}

/** One stands for all that a package brings of each group. */
function crdsMadeBy({ kind }: Resource, { groups, servedAt }: Progress): KubeObject[] {
  if (!servedAt || !PACKAGE_KINDS.includes(kind)) return [];
  const conditions = [{ type: "Established", status: "True", lastTransitionTime: servedAt }];
  return groups.map((group) => {
    const ref = { ...parseKindKey(KIND.crd), name: `*.${group}`.replaceAll("*", "simulated") };
    const spec = { versions: [{ name: "v1", served: true }] };
    return { ...objectOf(ref, "v1", servedAt), spec, status: { conditions } };
  });
}

export function objectsOfResource(resource: Resource, progress: Progress): LiveObject[] {
  const { ref, version, object, kind, unit } = resource;
  const own: LiveObject = {
    ...withCa(objectOf(ref, version, progress.createdAt, object), kind),
    status: statusOf(resource, progress),
  };
  const answers = CONTROLLERS[unit.controller].simulation.scriptAnswers?.(resource, progress.passed);
  if (answers) own.verdicts = answers;
  return [own, ...installedBy(resource, progress), ...crdsMadeBy(resource, progress)];
}
