import { isAtLeast } from "@/lib/controllers/argocd/settings/model";
import {
  conditionOf,
  conditionsOf,
  fieldsAt,
  flagAt,
  itemsAt,
  numberAt,
  textAt,
  type KubeObject,
} from "@/lib/model/kube";
import { degraded, healthy, progressing, suspended, unknown, type BuiltInRule, type BuiltInAnswer } from "./answer";

const count = (object: KubeObject, field: string) => numberAt(object, "status", field) ?? 0;
const wantedReplicas = (object: KubeObject) => numberAt(object, "spec", "replicas") ?? 1;
const isStale = (object: KubeObject) => (object.metadata.generation ?? 0) > count(object, "observedGeneration");
const updatesOnDelete = (object: KubeObject) => textAt(object, "spec", "updateStrategy", "type") === "OnDelete";

const NOT_OBSERVED = progressing("its controller has not seen the latest spec");

function shortOf(actual: number, wanted: number, state: string): BuiltInAnswer | undefined {
  return actual < wanted ? progressing(`${actual} of ${wanted} ${state}`) : undefined;
}

export const deploymentRule: BuiltInRule = (object) => {
  if (flagAt(object, "spec", "paused")) return suspended("the rollout is paused");
  if (isStale(object)) return NOT_OBSERVED;
  if (conditionOf(object, "Progressing")?.reason === "ProgressDeadlineExceeded")
    return degraded("the rollout passed its deadline");
  const updated = count(object, "updatedReplicas");
  return (
    shortOf(updated, wantedReplicas(object), "updated") ??
    (count(object, "replicas") > updated ? progressing("old replicas are still running") : undefined) ??
    shortOf(count(object, "availableReplicas"), updated, "available") ??
    healthy()
  );
};

export const statefulSetRule: BuiltInRule = (object) => {
  if (isStale(object) || count(object, "observedGeneration") === 0) return NOT_OBSERVED;
  const unready = shortOf(count(object, "readyReplicas"), wantedReplicas(object), "ready");
  if (unready) return unready;
  if (updatesOnDelete(object)) return healthy();
  const rollingUpdate = fieldsAt(object, "spec", "updateStrategy", "rollingUpdate");
  if (rollingUpdate) {
    const partition = numberAt(rollingUpdate, "partition");
    const toUpdate = partition === undefined ? 0 : wantedReplicas(object) - partition;
    return shortOf(count(object, "updatedReplicas"), toUpdate, "updated") ?? healthy();
  }
  const rolledOut = textAt(object, "status", "updateRevision") === textAt(object, "status", "currentRevision");
  return rolledOut ? healthy() : progressing("the rolling update has not finished");
};

export const daemonSetRule: BuiltInRule = (object) => {
  if (isStale(object)) return NOT_OBSERVED;
  if (updatesOnDelete(object)) return healthy("Pods are not counted under the OnDelete strategy");
  const wanted = count(object, "desiredNumberScheduled");
  return (
    shortOf(count(object, "updatedNumberScheduled"), wanted, "updated") ??
    shortOf(count(object, "numberAvailable"), wanted, "available") ??
    healthy()
  );
};

export const replicaSetRule: BuiltInRule = (object) => {
  if (isStale(object)) return NOT_OBSERVED;
  const failure = conditionOf(object, "ReplicaFailure");
  if (failure?.status === "True") return degraded(failure.message);
  return shortOf(count(object, "availableReplicas"), wantedReplicas(object), "available") ?? healthy();
};

/** Argo CD asks only whether these conditions exist, so a resumed Job is Healthy while it still runs. */
export const jobRule: BuiltInRule = (object) => {
  const failed = conditionOf(object, "Failed");
  if (failed) return degraded(failed.message);
  const suspension = conditionOf(object, "Suspended");
  if (suspension?.status === "True") return suspended(suspension.message);
  const ended = conditionsOf(object).some(({ type }) => type === "Complete" || type === "Suspended");
  return ended ? healthy() : progressing("it has not finished");
};

export const podRule: BuiltInRule = (object, version) => {
  const annotations = object.metadata.annotations ?? {};
  const treatedAsServer =
    isAtLeast(version, 3, 6) &&
    annotations["argocd.argoproj.io/ignore-restart-policy"] === "true" &&
    !("argocd.argoproj.io/hook" in annotations || "helm.sh/hook" in annotations);
  const runsForever = treatedAsServer || (textAt(object, "spec", "restartPolicy") ?? "Always") === "Always";
  const containers = itemsAt(object, "status", "containerStatuses");
  const trouble = containers
    .map((container) => textAt(container, "state", "waiting", "reason") ?? "")
    .find((reason) => /^Err|Error$|BackOff$/.test(reason));
  if (runsForever && trouble) return degraded(trouble);
  const message = textAt(object, "status", "message");
  switch (textAt(object, "status", "phase")) {
    case "Pending":
      return progressing(message);
    case "Succeeded":
      return healthy(message);
    case "Failed":
      return degraded(message);
    case "Running":
      if (!runsForever) return progressing("it has not finished");
      if (conditionOf(object, "Ready")?.status === "True") return healthy();
      return containers.some((container) => fieldsAt(container, "lastState", "terminated"))
        ? degraded("a container has restarted and is not ready")
        : progressing(message);
    default:
      return unknown(message);
  }
};
