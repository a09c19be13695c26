import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, fieldsAt, flagAt, itemsAt, numberAt, textAt, timeAt, type KubeObject } from "@/lib/model/kube";
import { countOf, plainText, say, type Message } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import { inspect, kubectl, kubectlOn } from "./commands";
import { assessAnyKind } from "./conditions";
import { warningsOf } from "./events";
import { troubledPod } from "./pod";
import { createdAt, failedAfter, outlasts, PATIENCE, type Assessor, type Subject } from "./subject";
import { because, conditionText, explained, reported, actually } from "./verdict";

interface Rollout {
  desired: number;
  available: number;
  /** Pods of an older template remain, or the controller has not seen the newest. */
  isUpdating: boolean;
}

function rolloutOf({ object, ref }: Subject): Rollout {
  const count = (field: string) => numberAt(object, "status", field) ?? 0;
  const isUnseen = (numberAt(object, "status", "observedGeneration") ?? Infinity) < (object.metadata.generation ?? 0);
  if (kindKey(ref) === KIND.daemonSet) {
    const isUpdating = isUnseen || count("updatedNumberScheduled") < count("currentNumberScheduled");
    const desired = numberAt(object, "status", "observedGeneration") ? count("desiredNumberScheduled") : 1;
    return { desired, available: count("numberAvailable"), isUpdating };
  }
  const available = numberAt(object, "status", "availableReplicas") ?? (isDeployment(ref) ? 0 : count("readyReplicas"));
  const isUpdating = isUnseen || (kindKey(ref) !== KIND.replicaSet && count("updatedReplicas") < count("replicas"));
  return { desired: numberAt(object, "spec", "replicas") ?? 1, available, isUpdating };
}

const isDeployment = (ref: Subject["ref"]) => kindKey(ref) === KIND.deployment;

/** What a Deployment's conditions tell of its past. Other workloads keep no such record. */
function historyOf(subject: Subject): { served: boolean; firstReadyAt?: number } {
  const { object } = subject;
  const progress = itemsAt(object, "status", "conditions").find(({ type }) => type === "Progressing");
  if (progress?.reason === "NewReplicaSetAvailable") {
    const revision = object.metadata.annotations?.["deployment.kubernetes.io/revision"];
    // Scaling completes the rollout again without a new revision, but it does raise the generation.
    const isFirst = object.metadata.generation === 1 && (revision ?? "1") === "1";
    return { served: true, firstReadyAt: isFirst ? timeAt(progress, "lastUpdateTime") : undefined };
  }
  // Available is first written at creation, so a much later change to False ended a time of being available.
  const available = conditionOf(object, "Available");
  const age = (available?.changedAt ?? 0) - (createdAt(subject) ?? Infinity);
  return { served: available?.status === "False" && age > PATIENCE.install };
}

/** Whether a workload that lacks some of its Pods does its job all the same. */
function stillServes(subject: Subject, { desired, available, isUpdating }: Rollout, served: boolean): boolean {
  if (available === 0) return false;
  if (isUpdating || served) return true;
  if (isDeployment(subject.ref)) return conditionOf(subject.object, "Available")?.status === "True";
  return available * 2 >= desired && outlasts(subject, undefined, PATIENCE.install);
}

/** Kubernetes leaves the old Pods of such a workload in place until a person acts. */
function isHeldByHand({ object: { spec } }: Subject): boolean {
  return (
    flagAt(spec, "paused") === true ||
    textAt(spec, "updateStrategy", "type") === "OnDelete" ||
    Boolean(numberAt(spec, "updateStrategy", "rollingUpdate", "partition"))
  );
}

const failedRollout = (ref: Subject["ref"], why: Message) =>
  say`the rollout of ${ref} has failed and the old version serves: ${why}`;

export const hasAvailablePod = (workload: KubeObject | undefined) =>
  ["availableReplicas", "numberAvailable"].some((field) => numberAt(workload, "status", field));

/** Deployments, StatefulSets, DaemonSets and ReplicaSets. */
export const assessWorkload: Assessor = (subject) => {
  const { object, ref } = subject;
  const rollout = rolloutOf(subject);
  const { desired, available, isUpdating } = rollout;
  if (desired === 0) return actually(ref, "ready", "wants no Pods", { notice: say`${ref} is scaled to zero` });

  const label = `${available} of ${desired} available`;
  const { served, firstReadyAt } = historyOf(subject);
  const availability = conditionOf(object, "Available");
  const ready = () => {
    const since = availability?.status === "True" ? availability.changedAt : undefined;
    return actually(ref, "ready", "is available", { label, since, firstReadyAt });
  };
  if (available >= desired && !isUpdating) return ready();

  const cause = podTrouble(subject);
  const progress = conditionOf(object, "Progressing");
  const timedOut = progress?.reason === "ProgressDeadlineExceeded";
  if (stillServes(subject, rollout, served)) {
    const serving = ready();
    const updating = (isUpdating && !isHeldByHand(subject)) || undefined;
    const isBroken = cause?.state === "failed";
    if (!isBroken && !(timedOut && isUpdating)) {
      const notice = isUpdating ? say`${ref} is rolling out and still serves` : say`${ref} serves with ${label}`;
      return { ...serving, updating, notice };
    }
    const why = cause?.summary ?? conditionText(ref, progress);
    const remedy = cause?.remedy ?? inspect(ref, "See why its new Pods are not available.");
    const byHand =
      isUpdating && kindKey(ref) === KIND.statefulSet
        ? " Once the template is mended, delete the Pod: a StatefulSet does not replace one that is not ready."
        : "";
    return {
      ...serving,
      updating,
      impaired: { reason: isUpdating ? "rollout-failed" : "pods-failing", since: cause?.since ?? progress?.changedAt },
      evidence: [...serving.evidence, ...(cause?.evidence ?? [])],
      notice: isUpdating ? failedRollout(ref, why) : say`${ref} serves with ${label}, but ${why}`,
      remedy: { ...remedy, advice: say`${remedy.advice}${byHand}` },
    };
  }
  const own = actually(
    ref,
    timedOut ? "failed" : "progressing",
    `has ${available} of ${countOf(desired, "Pod")} available`,
    {
      label: timedOut ? `${label}, past its progress deadline` : label,
      since: availability?.status === "False" ? availability.changedAt : undefined,
      wasReady: served || undefined,
      firstReadyAt,
      remedy: inspect(ref, "See why its Pods are not available."),
    },
  );
  return because(own, cause);
};

/** A workload that others rely on. For it, being scaled to zero is an outage and not a choice. */
export const assessServer: Assessor = (subject) => {
  const { object, ref } = subject;
  if (numberAt(object, "spec", "replicas") !== 0) return assessWorkload(subject);
  const remedy = { advice: say`Scale it up, here and in Git.`, command: kubectlOn("scale", ref, "--replicas=1") };
  const wasReady = (object.metadata.generation ?? 1) > 1 || undefined;
  return actually(ref, "failed", "is scaled to zero", { wasReady, remedy });
};

/** An Argo Rollout stays Available after an aborted update, so its phase is read before its conditions. */
export const assessRollout: Assessor = (subject) => {
  const { object, ref } = subject;
  const phase = textAt(object, "status", "phase");
  if (!hasAvailablePod(object)) return because(assessAnyKind(subject), podTrouble(subject));
  const serving = actually(ref, "ready", "is available");
  if (phase === "Progressing" || phase === "Paused")
    return { ...serving, updating: phase === "Progressing", notice: say`${ref} is rolling out and still serves` };
  if (phase !== "Degraded") return serving;
  const why = reported(ref, textAt(object, "status", "message") ?? phase);
  return {
    ...serving,
    updating: true,
    impaired: { reason: "rollout-failed", since: conditionOf(object, "Progressing")?.changedAt },
    notice: failedRollout(ref, why),
    remedy: inspect(ref, "Mend the new version and push it, or revert the commit."),
  };
};

export const assessJob: Assessor = (subject) => {
  const { object, ref } = subject;
  const complete = conditionOf(object, "Complete");
  if (complete?.status === "True")
    return actually(ref, "ready", "has completed", { since: complete.changedAt, firstReadyAt: complete.changedAt });
  const failure = conditionOf(object, "Failed");
  const remedy = { advice: say`Read its log.`, command: kubectl(ref, "logs", `job/${ref.name}`, "--all-containers") };
  if (failure?.status === "True") {
    const clause = explained("has failed", conditionText(ref, failure));
    return because(actually(ref, "failed", clause, { since: failure.changedAt, remedy }), podTrouble(subject));
  }
  if (flagAt(object, "spec", "suspend")) return actually(ref, "unknown", "is suspended");
  const running = actually(ref, "progressing", "has not finished", { since: createdAt(subject), remedy });
  const cause = podTrouble(subject);
  // A Job outlives the failure of a Pod: it starts another.
  return cause?.state === "failed" ? { ...because(running, cause), state: "progressing" } : running;
};

function podTrouble(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const byName = ref.kind === "Job" ? { matchLabels: { "job-name": ref.name } } : undefined;
  const pod = troubledPod(cluster, ref.namespace, fieldsAt(object, "spec", "selector") ?? byName);
  return pod?.state === "failed" ? pod : (refusedPods(subject) ?? pod);
}

/** The API server refuses the Pods themselves: a quota, Pod security, a missing ServiceAccount. */
function refusedPods(subject: Subject): Actual | undefined {
  const { object, ref } = subject;
  const failure = conditionOf(object, "ReplicaFailure");
  const events = warningsOf(subject);
  const hasNoPods = !["replicas", "currentNumberScheduled", "active"].some((field) =>
    numberAt(object, "status", field),
  );
  const event = hasNoPods ? events.find(({ reason }) => reason === "FailedCreate") : undefined;
  const label = failure?.status === "True" ? reported(ref, failure.message ?? failure.reason) : event?.message;
  if (!label) return undefined;
  const remedy = /quota/i.test(plainText(label))
    ? { advice: say`Raise the quota, or lower the Pod's requests.`, command: kubectl(ref, "describe", "resourcequota") }
    : inspect(ref, "Supply or allow what the refusal names. The controller tries again by itself.");
  const state = failedAfter(subject, failure?.changedAt, PATIENCE.retry);
  return actually(ref, state, explained("cannot create Pods", label), {
    label,
    since: failure?.changedAt,
    events,
    remedy,
  });
}
