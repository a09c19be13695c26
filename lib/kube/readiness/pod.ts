import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, itemsAt, matchesSelector, numberAt, textAt, type Fields } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { countOf, plainText, say, type Message } from "@/lib/model/message";
import { remedyFor } from "./failures/failures";
import { assessClaim } from "./claim";
import { inspect, kubectl, kubectlOn } from "./commands";
import { warningsOf } from "./events";
import { follow } from "./lookup";
import { makerOfSecret } from "./secret-makers";
import { createdAt, failedAfter, PATIENCE, refIn, subjectOf, type Assessor, type Subject } from "./subject";
import { because, conditionText, explained, reported, actually, worstTrouble } from "./verdict";

const PULL_FAILURE = /^(ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable)/;
const START_FAILURE = /^(CreateContainer|RunContainerError|PostStartHookError)/;
const MISSING_INPUT = /\b(secret|configmap)s? "([^"]+)" not found/i;
const MISSING_KEY = /couldn't find key \S+ in Secret [^\s/]+\/(\S+)/;

/** A Pod that is not ready, with what every diagnosis of it shares. */
interface Patient extends Subject {
  since: number | undefined;
  events: ReturnType<typeof warningsOf>;
  containers: Fields[];
}

const waitingReason = (container: Fields) => textAt(container, "state", "waiting", "reason") ?? "";

function waitingText({ ref }: Patient, container: Fields): Message {
  return reported(ref, waitingReason(container), textAt(container, "state", "waiting", "message"));
}

export const assessPod: Assessor = (subject) => {
  const { object, ref } = subject;
  const phase = textAt(object, "status", "phase");
  const ready = conditionOf(object, "Ready");
  if (phase === "Succeeded") return actually(ref, "ready", "has completed");
  if (ready?.status === "True") return actually(ref, "ready", "is ready", { since: ready.changedAt });
  const pod: Patient = {
    ...subject,
    since: ready?.changedAt ?? createdAt(subject),
    events: warningsOf(subject),
    containers: ["initContainerStatuses", "containerStatuses"].flatMap((field) => itemsAt(object, "status", field)),
  };
  if (phase === "Failed") return ended(pod);
  return unscheduled(pod) ?? cannotPull(pod) ?? crashing(pod) ?? cannotStart(pod) ?? starting(pod);
};

/** The worst of the Pods that a selector picks, if any is in trouble. */
export function troubledPod(cluster: ClusterReader, namespace: string | undefined, selector: unknown) {
  if (!selector) return undefined;
  const pods = cluster
    .list(KIND.pod, namespace)
    .filter(({ metadata }) => !metadata.deletionTimestamp && matchesSelector(selector, metadata.labels));
  // Evicted Pods linger, and say nothing about the ones that replaced them.
  const current = pods.filter((pod) => textAt(pod, "status", "phase") !== "Failed");
  return worstTrouble((current.length ? current : pods).map((pod) => assessPod(subjectOf(pod, cluster))));
}

function ended({ object, ref, since, events, containers }: Patient): Actual {
  const code = containers.map((container) => numberAt(container, "state", "terminated", "exitCode")).find(Boolean);
  const detail = textAt(object, "status", "message") ?? (code ? `exit code ${code}` : undefined);
  const remedy = { advice: say`Read why it ended.`, command: kubectl(ref, "logs", ref.name, "--all-containers") };
  const clause = explained("has failed", reported(ref, textAt(object, "status", "reason"), detail));
  return actually(ref, "failed", clause, { since, events, remedy });
}

function unscheduled(pod: Patient): Actual | undefined {
  const { object, ref, cluster, events } = pod;
  const scheduled = conditionOf(object, "PodScheduled");
  if (scheduled?.status !== "False") return undefined;
  const since = scheduled.changedAt ?? pod.since;
  const label = conditionText(ref, scheduled);
  const remedy = inspect(ref, "No node fits it. Add capacity, or relax its requests, selectors or tolerations.");
  const clause = explained("cannot be scheduled", reported(ref, scheduled.message));
  const own = actually(ref, failedAfter(pod, since, PATIENCE.startUp), clause, { label, since, events, remedy });
  if (!/persistentvolumeclaim|volume/i.test(scheduled.message ?? "")) return own;
  const claims = itemsAt(object, "spec", "volumes")
    .flatMap((volume) => textAt(volume, "persistentVolumeClaim", "claimName") ?? [])
    .map((name) => follow(cluster, KIND.claim, ref.namespace, name, assessClaim));
  return because(own, worstTrouble(claims));
}

function cannotPull(pod: Patient): Actual | undefined {
  const { ref, since, events } = pod;
  const container = pod.containers.find((status) => PULL_FAILURE.test(waitingReason(status)));
  if (!container) return undefined;
  const label = waitingText(pod, container);
  const said = [label, ...events.map((event) => event.message)].map(plainText).join(" ");
  const remedy = remedyFor(
    said,
    "pull",
    { reporter: ref },
    inspect(ref, "Check the image's name and the pull secret."),
  );
  const state = failedAfter(pod, since, PATIENCE.retry);
  return actually(ref, state, "cannot pull its image", { label, since, events, remedy });
}

function crashing(pod: Patient): Actual | undefined {
  const { ref, since, events } = pod;
  const restarts = (status: Fields) => numberAt(status, "restartCount") ?? 0;
  // Between two back-offs the container runs for a moment, and the diagnosis should not flicker.
  const container = pod.containers.find(
    (status) =>
      waitingReason(status) === "CrashLoopBackOff" ||
      (status.ready !== true && restarts(status) >= 3 && numberAt(status, "lastState", "terminated", "exitCode")),
  );
  if (!container) return undefined;
  const outOfMemory = textAt(container, "lastState", "terminated", "reason") === "OOMKilled";
  const code = numberAt(container, "lastState", "terminated", "exitCode");
  const label = `CrashLoopBackOff: ${countOf(restarts(container), "restart")}${code ? `, last exit code ${code}` : ""}${outOfMemory ? " (OOMKilled)" : ""}`;
  const remedy = {
    advice: outOfMemory ? say`Raise the container's memory limit.` : say`Read the log of the run that crashed.`,
    command: kubectl(ref, "logs", ref.name, "-c", textAt(container, "name") ?? "", "--previous"),
  };
  const clause = outOfMemory ? "keeps running out of memory" : "keeps crashing";
  return actually(ref, failedAfter(pod, since, PATIENCE.retry), clause, { label, since, events, remedy });
}

function cannotStart(pod: Patient): Actual | undefined {
  const { ref, cluster, since, events, containers } = pod;
  const container = containers.find((status) => START_FAILURE.test(waitingReason(status)));
  // An Event about a mount is history once any container has got further.
  const isCreating = containers.every((status) => /^(ContainerCreating|PodInitializing)$/.test(waitingReason(status)));
  const event = isCreating
    ? events.find(({ reason }) => /^Failed(Mount|Attach|CreatePodSandBox)/.test(reason))
    : undefined;
  const label = container ? waitingText(pod, container) : event?.message;
  if (!label) return undefined;
  const remedy = inspect(ref, "Supply what its Events name. The kubelet tries again by itself.");
  const state = failedAfter(pod, since, container ? PATIENCE.retry : PATIENCE.startUp);
  const own = actually(ref, state, explained("cannot start", label), { label, since, events, remedy });

  const [, kind, name] = MISSING_INPUT.exec(plainText(label)) ?? [];
  const lacking = MISSING_KEY.exec(plainText(label))?.[1];
  if (lacking) return because(own, makerOfSecret(cluster, ref.namespace ?? "", lacking));
  if (!kind || !name) return own;
  const isSecret = kind.toLowerCase() === "secret";
  const input = refIn(cluster, isSecret ? KIND.secret : KIND.configMap, ref.namespace, name);
  const missing = actually(input, "absent", say`does not exist, so ${ref} cannot start`, {
    label: "does not exist",
    remedy: { advice: say`Create ${input}. The Pod then starts by itself.`, command: kubectlOn("get", input) },
  });
  return because(own, because(missing, isSecret ? makerOfSecret(cluster, ref.namespace ?? "", name) : undefined));
}

function starting({ object, ref, since, events }: Patient): Actual {
  const isRunning = textAt(object, "status", "phase") === "Running";
  const probe = events.find(({ reason }) => reason === "Unhealthy");
  const clause = isRunning ? explained("runs but is not ready", probe?.message ?? []) : "is starting";
  const remedy = inspect(ref, "If this lasts, read its Events and its log.");
  return actually(ref, "progressing", clause, { since, events, remedy });
}
