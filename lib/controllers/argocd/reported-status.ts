import type { Meaning, ReportedStatus } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, conditionsOf, fieldsAt, flagAt, textAt, timeAt, type KubeObject } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { revisionOf } from "./sync-state";

const BY_HEALTH = new Map<string, Meaning>([
  ["Healthy", "well"],
  ["Progressing", "moving"],
  ["Suspended", "paused"],
  ["Missing", "missing"],
  ["Degraded", "failed"],
]);

const BY_SYNC = new Map<string, Meaning>([
  ["Synced", "well"],
  ["OutOfSync", "out-of-sync"],
]);

function lagOf(application: KubeObject): string | undefined {
  if (flagAt(application, "status", "comparedToOlderSpec")) return "has a newer spec than its status is about";
  const phase = textAt(application, "status", "operationState", "phase");
  if (application.operation && phase !== "Running") return "has a sync that is about to start";
  return application.metadata.annotations?.["argocd.argoproj.io/refresh"] ? "has a refresh pending" : undefined;
}

function ofApplication(application: KubeObject): ReportedStatus {
  const health = textAt(application, "status", "health", "status") || "Unknown";
  const sync = textAt(application, "status", "sync", "status") || "Unknown";
  // Argo CD itself tells its errors from its warnings by this ending.
  const conditions = conditionsOf(application);
  // Two Applications that share an object do harm once they disagree about it.
  const contest = sync === "OutOfSync" ? conditionOf(application, "SharedResourceWarning") : undefined;
  const error = conditions.find(({ type }) => type.endsWith("Error")) ?? contest;
  const words = {
    health,
    sync,
    lag: lagOf(application),
    revision: revisionOf(fieldsAt(application, "status", "sync")),
  };
  if (error) return { ...words, error: error.type, means: "failed", message: error.message, since: error.changedAt };
  return {
    ...words,
    means: (health === "Healthy" ? BY_SYNC.get(sync) : BY_HEALTH.get(health)) ?? "unknown",
    message: textAt(application, "status", "health", "message"),
    since: timeAt(application, "status", "health", "lastTransitionTime"),
    seesDrift: true,
  };
}

/** An ApplicationSet has conditions, and no sync status. */
function ofApplicationSet(set: KubeObject): ReportedStatus | undefined {
  const error = conditionOf(set, "ErrorOccurred");
  if (error?.status === "True")
    return { health: error.type, sync: error.reason, means: "failed", message: error.message, since: error.changedAt };
  if (conditionOf(set, "RolloutProgressing")?.status === "True")
    return { health: "RolloutProgressing", means: "moving" };
  return conditionOf(set, "ResourcesUpToDate")?.status === "True"
    ? { health: "ResourcesUpToDate", means: "well" }
    : undefined;
}

export function argoReportedStatus(object: KubeObject): ReportedStatus | undefined {
  return kindKeyOf(object) === KIND.applicationSet ? ofApplicationSet(object) : ofApplication(object);
}
