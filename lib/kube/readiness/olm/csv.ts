import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, timeAt, type Fields } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { makeRef } from "@/lib/model/ref";
import { remedyFor } from "../failures/failures";
import { objectNamedIn } from "../failures/named-object";
import { inspect, kubectl } from "../commands";
import { createdAt, outlasts, PATIENCE, type Assessor, type Subject } from "../subject";
import { because, explained, reported, actually, worstTrouble } from "../verdict";
import { deploymentsOf, ownedCrdsOf, webhooksOf } from "./csv-parts";
import { servingBehind, stuck, stuckIf } from "./stuck";

/** OLM keeps this many entries in a CSV's log of phases. */
const FULL_LOG = 20;

/** Failures that follow from the state of the Deployments, which OLM retries in a loop. */
const WORKLOAD_FAILURES = ["InstallCheckFailed", "ComponentUnhealthy"];

const ADVICE: Record<string, string | undefined> = {
  UnsupportedOperatorGroup: "Give the OperatorGroup targets that this operator supports. The CSV then recovers.",
  NoTargetNamespaces: "The OperatorGroup selects no namespace. Correct its targets.",
  OwnerConflict: "Another operator owns the same API. Remove one of the two installs.",
  InterOperatorGroupOwnerConflict: "Another operator owns the same API. Remove one of the two installs.",
};

interface PhaseLog {
  succeeded: boolean;
  failed: boolean;
  /** The latest refusal of a part, while OLM takes the CSV round its phases to try again. */
  refusal?: Fields;
  firstReadyAt?: number;
  /** When the present spell of not being ready began. */
  since?: number;
}

function logOf(subject: Subject): PhaseLog {
  const entries = itemsAt(subject.object, "status", "conditions");
  const phases = entries.map(({ phase }) => phase);
  const timeOf = (index: number) => timeAt(entries[index], "lastTransitionTime");
  const last = phases.lastIndexOf("Succeeded");
  const wasHealthy = textAt(subject.object, "status", "reason") === "ComponentUnhealthy";
  const lastFailure = entries.slice(Math.max(last + 1, entries.length - 3)).findLast(({ phase }) => phase === "Failed");
  const isRetrying =
    lastFailure?.reason === "InstallComponentFailed" &&
    ["Pending", "InstallReady"].includes(textAt(subject.object, "status", "phase") ?? "");
  return {
    succeeded: last >= 0 || wasHealthy,
    failed: phases.slice(last + 1).includes("Failed"),
    refusal: isRetrying ? lastFailure : undefined,
    firstReadyAt: entries.length < FULL_LOG ? timeOf(phases.indexOf("Succeeded")) : undefined,
    since: last >= 0 ? timeOf(last + 1) : wasHealthy ? undefined : createdAt(subject),
  };
}

export const assessCsv: Assessor = (subject) => {
  const { object } = subject;
  const phase = textAt(object, "status", "phase");
  const log = logOf(subject);
  // A first CSV dates the operator's first readiness; one that came by an upgrade does not.
  const isUpgrade = textAt(object, "spec", "replaces") !== undefined && hasOlderParts(subject);
  const firstReadyAt = isUpgrade ? undefined : log.firstReadyAt;
  if (phase === "Succeeded" || phase === "Replacing") return { ...installed(subject, phase), firstReadyAt };
  if (isUpgrading(subject)) return upgrading(subject, log);
  const wasReady = log.succeeded || predecessorOf(subject) !== undefined;
  const actual = notInstalled(subject, log);
  if (!wasReady) return actual;
  return servesOn(subject) ?? { ...actual, wasReady, firstReadyAt };
};

function predecessorOf({ object, ref, cluster }: Subject) {
  const replaces = textAt(object, "spec", "replaces");
  return replaces ? cluster.get(KIND.csv, ref.namespace, replaces) : undefined;
}

/** Every bundle names the version before it, so only Deployments older than the CSV show a real upgrade. */
function hasOlderParts(subject: Subject): boolean {
  const { object, ref, cluster } = subject;
  return itemsAt(object, "spec", "install", "spec", "deployments").some((entry) => {
    const deployment = cluster.get(KIND.deployment, ref.namespace, textAt(entry, "name") ?? "");
    return (timeAt(deployment, "metadata", "creationTimestamp") ?? Infinity) < (createdAt(subject) ?? 0);
  });
}

function isUpgrading(subject: Subject): boolean {
  const object = predecessorOf(subject);
  return object !== undefined && installed({ ...subject, object }, "Replacing").state === "ready";
}

function upgrading(subject: Subject, log: PhaseLog): Actual {
  const { ref } = subject;
  const upgrade = notInstalled(subject, log);
  const notice = say`the old version serves while ${ref} is being installed`;
  return servingBehind(actually(ref, "ready", "is replacing a version that still serves", { notice }), upgrade);
}

/** OLM takes a CSV through its phases again to rotate certificates or roll a Deployment, which is no outage. */
function servesOn(subject: Subject): Actual | undefined {
  const { object, ref } = subject;
  const isRefused =
    textAt(object, "status", "phase") === "Failed" &&
    !WORKLOAD_FAILURES.includes(textAt(object, "status", "reason") ?? "");
  const deployments = deploymentsOf(subject);
  if (isRefused || !deployments.length || deployments.some(({ state }) => state !== "ready")) return undefined;
  if (installed(subject, "Succeeded").state !== "ready") return undefined;
  return actually(ref, "ready", "still serves", {
    notice: say`OLM is checking ${ref} again, and its Deployments serve`,
  });
}

/** Tests OLM's success against the CSV's parts: OLM lags behind an outage, and knows nothing of webhooks made later. */
function installed(subject: Subject, phase: string): Actual {
  const { object, ref } = subject;
  const since = timeAt(object, "status", "lastTransitionTime");
  const broken =
    worstTrouble([...deploymentsOf(subject), ...ownedCrdsOf(subject)]) ??
    worstTrouble(webhooksOf(subject).map(({ actual }) => actual));
  if (!broken) return actually(ref, "ready", "has succeeded", { label: phase, since });
  const own = actually(ref, "progressing", "does not work", { label: `${phase}, but a part of it is not ready` });
  return { ...because(own, broken), wasReady: broken.wasReady };
}

function notInstalled(subject: Subject, log: PhaseLog): Actual {
  const { object, ref } = subject;
  const told = log.refusal ?? object.status;
  const [phase, reason = "", message] = ["phase", "reason", "message"].map((field) => textAt(told, field));
  const since = log.since ?? timeAt(object, "status", "lastTransitionTime");
  const label = reported(ref, phase ?? "no status yet", message?.replace(/^installing: /, ""));
  const { kind, name, group = "" } = objectNamedIn(message) ?? {};
  const refused = kind && name ? makeRef(group, kind, ref.namespace, name, ref.cluster) : undefined;
  const remedy = remedyFor(
    message,
    "status",
    { reporter: ref, object: refused, applier: "olm" },
    inspect(ref, ADVICE[reason] ?? "Its status says what OLM is waiting for."),
  );
  const state = phase === "Failed" ? "failed" : "progressing";
  const own = actually(ref, state, explained("is not installed", label), { label, since, remedy });

  if (reason === "NoOperatorGroup" || reason === "TooManyOperatorGroups") {
    const fix = {
      advice: say`Keep exactly one OperatorGroup in its namespace.`,
      command: kubectl(ref, "get", "operatorgroups"),
    };
    const why = reason === "NoOperatorGroup" ? "no-operator-group" : "too-many-operator-groups";
    return stuckIf(outlasts(subject, since, PATIENCE.retry), { ...own, remedy: fix }, why);
  }
  if (phase === "Failed" && !WORKLOAD_FAILURES.includes(reason))
    return stuckIf(outlasts(subject, since, PATIENCE.retry), own, "csv-failed");
  if (reason === "RequirementsNotMet")
    return stuckIf(outlasts(subject, since, PATIENCE.install), unmetRequirements(subject, since) ?? own, "csv-pending");

  const chain = because(own, worstTrouble(deploymentsOf(subject)));
  // An operator that worked and broke is down; its install is not stuck.
  if (log.succeeded) return chain;
  if (phase === "Failed" || log.failed) return stuck(chain, "csv-failed");
  return outlasts(subject, since, PATIENCE.unpack) ? stuck(chain, "csv-pending") : chain;
}

function unmetRequirements({ object, ref }: Subject, since: number | undefined): Actual | undefined {
  const unmet = itemsAt(object, "status", "requirementStatus")
    .filter(({ status }) => status !== "Present")
    .map(
      (entry) =>
        `${textAt(entry, "kind")} ${textAt(entry, "name")}: ${textAt(entry, "message") ?? textAt(entry, "status")}`,
    );
  if (!unmet.length) return undefined;
  const remedy = inspect(ref, "Look at its InstallPlan first, then supply what is named.");
  return actually(ref, "progressing", say`lacks what it requires (${reported(ref, unmet.join("; "))})`, {
    since,
    remedy,
  });
}
