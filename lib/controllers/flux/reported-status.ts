import type { ReportedStatus } from "@/lib/model/health";
import { conditionOf, flagAt, numberAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import type { Ref } from "@/lib/model/ref";
import type { SyncState, Unit } from "@/lib/model/unit";
import { chartRefOf, sourceRefOf } from "./spec";

const ROUTINE = "Its last run succeeded, and this is a routine one of less than three minutes.";

const hasNewerSpec = (object: KubeObject | undefined) =>
  (numberAt(object, "status", "observedGeneration") ?? Infinity) < (object?.metadata.generation ?? 0);

/** Flux has one condition. Its status stands for health, and its reason for the state of the sync. */
function wordsOf(object: KubeObject, { phase, startedAt, message }: SyncState): ReportedStatus {
  const ready = conditionOf(object, "Ready");
  const sync = flagAt(object, "spec", "suspend") ? "Suspended" : ready?.reason;
  if (!ready) return { health: "Unknown", sync, means: phase === "suspended" ? "paused" : "unknown" };
  // Suspending it is a change of the spec that the controller need not acknowledge.
  const isBehind = phase !== "suspended" && hasNewerSpec(object);
  if (ready.status === "True") return { health: "Ready", sync, means: isBehind ? "out-of-sync" : "well" };
  const health = ready.status === "False" ? "Not Ready" : "Unknown";
  // Each retry sets the condition to Unknown and back, which neither ends the failure nor begins a new one.
  if (phase === "retrying") return { health, sync, means: "failed", message, since: startedAt };
  if (phase === "succeeded") return { health, sync, means: "moving", routine: ROUTINE };
  const isUnderWay = ready.status !== "False" || ready.reason === "DependencyNotReady";
  const means = !isUnderWay ? "failed" : phase === "suspended" ? "paused" : "moving";
  return { health, sync, means, message, since: ready.changedAt };
}

function hasWorkPending(object: KubeObject | undefined): boolean {
  const requestedAt = object?.metadata.annotations?.["reconcile.fluxcd.io/requestedAt"];
  return (
    hasNewerSpec(object) ||
    (requestedAt !== undefined && requestedAt !== textAt(object, "status", "lastHandledReconcileAt"))
  );
}

function lagOf(object: KubeObject, source: KubeObject | undefined): string | undefined {
  if (hasWorkPending(object)) return "has a newer spec or request than its status is about";
  if (source?.status && hasWorkPending(source)) return "has a source that is still fetching";
  const fetched = textAt(source, "status", "artifact", "revision");
  const applied = textAt(object, "status", "lastAppliedRevision");
  // A HelmRelease names a chart's version, which is not the revision of its source.
  return object.kind === "Kustomization" && fetched && applied && fetched !== applied
    ? "has not applied the newest revision of its source"
    : undefined;
}

/** A repository can be well while the chart that a release takes from it cannot be built. */
function nearestSourceOf(object: KubeObject, ref: Ref, live: Live): Ref | undefined {
  const source = sourceRefOf(object, ref);
  if (!source || !valueAt(object, "spec", "chart")) return source;
  const hasFailed = (one: Ref) => {
    const found = live.get(one);
    return found !== undefined && conditionOf(found, "Ready")?.status === "False";
  };
  const chart = chartRefOf(ref, source);
  return !hasFailed(source) && hasFailed(chart) ? chart : source;
}

export function fluxReportedStatus(object: KubeObject, { ref }: Unit, sync: SyncState, live: Live): ReportedStatus {
  const source = nearestSourceOf(object, ref, live);
  const revision = textAt(
    object,
    "status",
    sync.phase === "succeeded" ? "lastAppliedRevision" : "lastAttemptedRevision",
  );
  return {
    ...wordsOf(object, sync),
    source,
    revision: revision ?? sync.revision,
    lag: lagOf(object, source && live.get(source)),
  };
}
