import { KIND } from "@/lib/model/kinds";
import {
  conditionOf,
  conditionsOf,
  flagAt,
  itemsAt,
  numberAt,
  textAt,
  timeAt,
  type KubeObject,
} from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";

export interface KStatus {
  status: "Current" | "InProgress" | "Failed" | "Terminating";
  message: string;
}

type HasLasted = (since: number, milliseconds: number) => boolean;
type Rule = (object: KubeObject, hasLasted: HasLasted) => KStatus;

const CURRENT: KStatus = { status: "Current", message: "Resource is current" };
const inProgress = (message = ""): KStatus => ({ status: "InProgress", message });
const failed = (message = ""): KStatus => ({ status: "Failed", message });

const SCHEDULING_WINDOW = 15_000;
const NO_DEADLINE = 2 ** 31 - 1;

const count = (object: KubeObject, field: string) => numberAt(object, "status", field) ?? 0;
const wanted = (object: KubeObject) => numberAt(object, "spec", "replicas") ?? 1;
const holds = (object: KubeObject, type: string) => conditionOf(object, type)?.status === "True";

/** The first of the status counters that has not reached its goal. */
function shortfall(object: KubeObject, goal: number, ...fields: string[]): KStatus | undefined {
  const field = fields.find((name) => count(object, name) < goal);
  return field === undefined ? undefined : inProgress(`${field}: ${count(object, field)}/${goal}`);
}

function surplus(object: KubeObject): KStatus | undefined {
  const extra = count(object, "replicas") - wanted(object);
  return extra > 0 ? inProgress(`Pending termination: ${extra}`) : undefined;
}

const deployment: Rule = (object) => {
  const progress = conditionOf(object, "Progressing");
  if (progress?.reason === "ProgressDeadlineExceeded") return failed("Progress deadline exceeded");
  const counters = ["replicas", "updatedReplicas", "availableReplicas", "readyReplicas"];
  const pending = shortfall(object, wanted(object), ...counters) ?? surplus(object);
  if (pending) return pending;
  const hasDeadline = (numberAt(object, "spec", "progressDeadlineSeconds") ?? NO_DEADLINE) !== NO_DEADLINE;
  if (hasDeadline && !(progress?.status === "True" && progress.reason === "NewReplicaSetAvailable"))
    return inProgress("ReplicaSet not Available");
  return holds(object, "Available") ? CURRENT : inProgress("Deployment not Available");
};

const statefulSet: Rule = (object) => {
  if (textAt(object, "spec", "updateStrategy", "type") === "OnDelete") return CURRENT;
  const pending = shortfall(object, wanted(object), "replicas", "readyReplicas") ?? surplus(object);
  if (pending) return pending;
  const partition = numberAt(object, "spec", "updateStrategy", "rollingUpdate", "partition");
  if (partition !== undefined) return shortfall(object, wanted(object) - partition, "updatedReplicas") ?? CURRENT;
  const settled = textAt(object, "status", "currentRevision") === textAt(object, "status", "updateRevision");
  return (
    shortfall(object, wanted(object), "currentReplicas") ??
    (settled ? CURRENT : inProgress("Waiting for the updated revision to become current"))
  );
};

const daemonSet: Rule = (object) => {
  const desired = numberAt(object, "status", "desiredNumberScheduled");
  if (desired === undefined || numberAt(object, "status", "observedGeneration") === undefined)
    return inProgress("Not observed yet");
  const counters = ["currentNumberScheduled", "updatedNumberScheduled", "numberAvailable", "numberReady"];
  return shortfall(object, desired, ...counters) ?? CURRENT;
};

const replicaSet: Rule = (object) => {
  if (holds(object, "ReplicaFailure")) return inProgress("Replica failure");
  const counters = ["fullyLabeledReplicas", "availableReplicas", "readyReplicas"];
  return shortfall(object, wanted(object), ...counters) ?? surplus(object) ?? CURRENT;
};

const crd: Rule = (object) => {
  for (const { type, status, reason, message } of conditionsOf(object)) {
    if (type === "NamesAccepted" && status === "False") return failed(message);
    if (type === "Established" && status === "False" && reason !== "Installing") return failed(message);
    if (type === "Established" && status === "True") return CURRENT;
  }
  return inProgress("Install in progress");
};

/** Flux's own rule: stock kstatus passes any Job that has started. */
const job: Rule = (object) => {
  if (holds(object, "Complete")) return CURRENT;
  if (holds(object, "Failed")) return failed(conditionOf(object, "Failed")?.message);
  return flagAt(object, "spec", "suspend") ? CURRENT : inProgress("Job in progress");
};

const pod: Rule = (object, hasLasted) => {
  const phase = textAt(object, "status", "phase");
  if (phase === "Succeeded" || phase === "Failed") return CURRENT;
  if (phase === "Running") {
    if (holds(object, "Ready")) return CURRENT;
    const looping = itemsAt(object, "status", "containerStatuses").some(
      (container) => textAt(container, "state", "waiting", "reason") === "CrashLoopBackOff",
    );
    return looping ? failed("Containers in CrashLoop state") : inProgress("Pod is running but is not Ready");
  }
  const scheduled = conditionOf(object, "PodScheduled");
  const unschedulable = scheduled?.status === "False" && scheduled.reason === "Unschedulable";
  return unschedulable && hasLasted(timeAt(object, "metadata", "creationTimestamp") ?? 0, SCHEDULING_WINDOW)
    ? failed("Pod could not be scheduled")
    : inProgress("Pod is pending");
};

const RULES: Record<string, Rule | undefined> = {
  [KIND.deployment]: deployment,
  [KIND.statefulSet]: statefulSet,
  [KIND.daemonSet]: daemonSet,
  [KIND.replicaSet]: replicaSet,
  [KIND.crd]: crd,
  [KIND.pod]: pod,
  [KIND.claim]: (object) => (textAt(object, "status", "phase") === "Bound" ? CURRENT : inProgress("PVC is not Bound")),
  [KIND.service]: (object) =>
    textAt(object, "spec", "type") === "LoadBalancer" && !textAt(object, "spec", "clusterIP")
      ? inProgress("ClusterIP not set")
      : CURRENT,
  [KIND.configMap]: () => CURRENT,
  [KIND.secret]: () => CURRENT,
  [KIND.cronJob]: () => CURRENT,
  "policy/PodDisruptionBudget": () => CURRENT,
};

/** The status that Flux waits for. Without `hasLasted`, a Pod that cannot be scheduled has failed already. */
export function kstatus(object: KubeObject, hasLasted: HasLasted = () => true): KStatus {
  const kind = kindKeyOf(object);
  // Flux's reader for Jobs replaces the general rules too.
  if (kind === KIND.job) return job(object, hasLasted);
  const { deletionTimestamp, generation } = object.metadata;
  if (deletionTimestamp) return { status: "Terminating", message: "Resource scheduled for deletion" };
  const observed = numberAt(object, "status", "observedGeneration");
  if (generation !== undefined && observed !== undefined && observed !== generation)
    return inProgress(`Generation is ${generation}, but the latest observed is ${observed}`);
  for (const { type, status, message } of conditionsOf(object)) {
    if (status === "True" && type === "Reconciling") return inProgress(message);
    if (status === "True" && type === "Stalled") return failed(message);
  }
  const rule = RULES[kind];
  if (rule) return rule(object, hasLasted);
  const ready = conditionOf(object, "Ready");
  return ready?.status === "False" || ready?.status === "Unknown" ? inProgress(ready.message) : CURRENT;
}
