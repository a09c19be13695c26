import { KIND } from "@/lib/model/kinds";
import {
  conditionsOf,
  fieldsAt,
  itemsAt,
  numberAt,
  textAt,
  textsAt,
  timeAt,
  type Fields,
  type KubeObject,
} from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { clusterOf, kindKey, makeRef, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type SyncResult, type SyncState, type Unit } from "@/lib/model/unit";
import { groupBy } from "@/lib/base/collections";
import { isSameData } from "@/lib/base/same-data";
import { retryLimitOf, sourcesOf } from "./application-spec";
import { failedItsDryRun, syncResultsOf } from "./tasks";

const NO_RESULTS: SyncState["results"] = new Map();
const BLOCKING_CONDITIONS = ["ComparisonError", "InvalidSpecError"];

function outcomeOf(entry: Fields, running: boolean): SyncResult["outcome"] {
  if (entry.status === "SyncFailed") return "refused";
  if (entry.hookPhase === "Failed" || entry.hookPhase === "Error") return "failed";
  if (entry.hookPhase === "Succeeded") return "passed";
  // The last wave stays Running for good, since Argo CD does not wait for it.
  return running ? "waiting" : "applied";
}

/** kubectl's word for what it did. The gate's own message can take its place. */
function wasChanged(message = ""): boolean | undefined {
  return / (created|configured|replaced)$/.test(message) || (message.endsWith(" unchanged") ? false : undefined);
}

/** Argo CD's copy of a spec leaves out what is empty. */
function withoutEmpty(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value || undefined;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutEmpty(inner)]);
  return entries.some(([, inner]) => inner !== undefined) ? Object.fromEntries(entries) : undefined;
}

function isBehind(application: KubeObject): boolean {
  const sync = fieldsAt(application, "status", "sync");
  const compared = fieldsAt(sync, "comparedTo");
  const [wanted, seen] = [application.spec, compared].map((spec) => withoutEmpty(sourcesOf({ ...application, spec })));
  return sync?.status === "OutOfSync" || (wanted !== undefined && seen !== undefined && !isSameData(wanted, seen));
}

function resultsOf(unit: Unit, application: KubeObject, running: boolean): SyncState["results"] {
  const entries = syncResultsOf(application).filter(
    (entry) => entry.status !== "Pruned" && entry.status !== "PruneSkipped",
  );
  if (entries.length === 0) return NO_RESULTS;
  const resources = resourcesOf(unit);
  const byName = groupBy(resources, ({ ref, wave }) => `${wave.phase}/${ref.group}/${ref.kind}/${ref.name}`);
  const generated = resources.filter(({ object }) => object?.metadata.generateName && !object.metadata.name);
  const atDryRun = failedItsDryRun(application) || undefined;
  const results = new Map<Resource, SyncResult>();
  for (const entry of entries) {
    const text = (field: string) => textAt(entry, field) ?? "";
    const phase = text("syncPhase") || "Sync";
    // A result gives even a cluster-scoped object the destination's namespace.
    const resource =
      byName
        .get(`${phase}/${text("group")}/${text("kind")}/${text("name")}`)
        ?.find(({ ref }) => !ref.namespace || !text("namespace") || ref.namespace === text("namespace")) ??
      generated.find(
        ({ ref, wave }) => wave.phase === phase && ref.kind === text("kind") && text("name").startsWith(ref.name),
      );
    const message = textAt(entry, "message");
    if (resource)
      results.set(resource, { outcome: outcomeOf(entry, running), message, atDryRun, changed: wasChanged(message) });
  }
  return results;
}

function phaseOf(application: KubeObject, operation: Fields): SyncState["phase"] {
  switch (operation.phase) {
    case "Succeeded":
      return "succeeded";
    case "Running":
    case "Terminating":
      if (textAt(operation, "message")?.includes("blocked by sync window")) return "suspended";
      return operation.finishedAt ? "retrying" : "running";
    case "Failed":
    case "Error": {
      // The record of a failure stays until the next sync, even after everything has come right by itself.
      const healed =
        textAt(application, "status", "sync", "status") === "Synced" &&
        textAt(application, "status", "health", "status") === "Healthy" &&
        !syncResultsOf(application).some((entry) => entry.hookType && entry.hookPhase !== "Succeeded");
      return healed ? "succeeded" : "failed";
    }
    default:
      return "unknown";
  }
}

export function revisionOf(fields: Fields | undefined): string | undefined {
  return textAt(fields, "revision") || textsAt(fields, "revisions").join(", ") || undefined;
}

function projectOf({ inputs, ref, project = "default" }: Unit): Ref {
  return inputs[0] ?? makeRef(ref.group, "AppProject", ref.namespace, project, ref.cluster);
}

function applicationState(unit: Unit, application: KubeObject): SyncState {
  const operation = fieldsAt(application, "status", "operationState");
  const compared = revisionOf(fieldsAt(application, "status", "sync"));
  const inSync = textAt(application, "status", "sync", "status") === "Synced";
  const phase = operation ? phaseOf(application, operation) : inSync ? "succeeded" : "never";
  const active = phase === "running" || phase === "retrying";
  const blocker = conditionsOf(application).find(
    ({ type, message }) => BLOCKING_CONDITIONS.includes(type) || message?.startsWith("Skipping sync attempt"),
  );
  if (blocker && !active)
    return {
      phase: "blocked",
      message: blocker.message,
      startedAt: blocker.changedAt,
      revision: compared,
      results: NO_RESULTS,
    };
  if (!operation) return { phase, revision: compared, results: NO_RESULTS };
  const retries = numberAt(operation, "retryCount") ?? 0;
  const revision =
    revisionOf(fieldsAt(operation, "syncResult")) ?? revisionOf(fieldsAt(operation, "operation", "sync"));
  // While a sync backs off, the count already includes the retry that is yet to run.
  const begun = phase === "retrying" ? Math.max(0, retries - 1) : retries;
  const stale = phase === "succeeded" && operation.phase !== "Succeeded";
  return {
    phase,
    message: textAt(operation, "message"),
    startedAt: timeAt(operation, "startedAt"),
    finishedAt: timeAt(operation, "finishedAt"),
    attempt: begun + 1,
    retriesLeft: active ? Math.max(0, retryLimitOf(fieldsAt(operation, "operation", "retry")) - begun) : 0,
    revision,
    queuedRevision: active && revision && compared && compared !== revision ? compared : undefined,
    isPartial: itemsAt(operation, "operation", "sync", "resources").length > 0 || undefined,
    isBehind: isBehind(application) || undefined,
    ...(phase === "suspended" && { knownAs: "sync-window", blockedBy: projectOf(unit) }),
    results: stale ? NO_RESULTS : resultsOf(unit, application, phase === "running"),
  };
}

function isSettled(application: KubeObject | undefined): boolean {
  const status = (field: string) => textAt(application, "status", field, "status");
  const isSyncing = textAt(application, "status", "operationState", "phase") === "Running";
  return status("sync") === "Synced" && status("health") === "Healthy" && !isSyncing;
}

/** Why a step that the set waits for will not end, if its Application is not at work. */
function stallOf(entry: Fields, application: KubeObject | undefined): string | undefined {
  if (isSettled(application)) return "rolling-sync-stalled";
  const isSyncing = textAt(application, "status", "operationState", "phase") === "Running";
  return entry.status === "Pending" && application && !application.operation && !isSyncing
    ? "rolling-sync-idle"
    : undefined;
}

/** With `maxUpdate: 0`, a step's Applications wait until a person syncs them. */
const hasManualStep = (set: KubeObject) =>
  itemsAt(set, "spec", "strategy", "rollingSync", "steps").some(({ maxUpdate }) => /^0%?$/.test(String(maxUpdate)));

function applicationSetState(unit: Unit, set: KubeObject, live: Live): SyncState {
  const error = conditionsOf(set).find(({ type, status }) => type === "ErrorOccurred" && status === "True");
  if (error) return { phase: "blocked", message: error.message, startedAt: error.changedAt, results: NO_RESULTS };
  const entries = itemsAt(set, "status", "applicationStatus");
  const steps = new Map(entries.map((entry) => [entry.application, entry]));
  const results = new Map<Resource, SyncResult>();
  let startedAt: number | undefined;
  for (const resource of resourcesOf(unit)) {
    const entry = steps.get(resource.ref.name);
    if (!entry || entry.status === "Waiting") continue;
    results.set(resource, {
      outcome: entry.status === "Healthy" ? "passed" : "waiting",
      message: textAt(entry, "message"),
      knownAs: entry.status === "Healthy" ? undefined : stallOf(entry, live.get(resource.ref)),
    });
    if (entry.status !== "Healthy") startedAt ??= timeAt(entry, "lastTransitionTime");
  }
  if (entries.every((entry) => entry.status === "Healthy")) return { phase: "succeeded", results };
  if (entries.some(({ status }) => status !== "Healthy" && status !== "Waiting") || hasManualStep(set))
    return { phase: "running", startedAt, results };
  const lastMove = Math.max(...entries.map((entry) => timeAt(entry, "lastTransitionTime") ?? 0)) || undefined;
  return { phase: "running", startedAt: lastMove, knownAs: "rolling-sync-idle", results };
}

export function argoSyncState(unit: Unit, live: Live): SyncState {
  const object = live.get(unit.ref);
  const kind = kindKey(unit.ref);
  if (object)
    return kind === KIND.applicationSet ? applicationSetState(unit, object, live) : applicationState(unit, object);
  const absent = !unit.assumed && live.cluster(clusterOf(unit.ref)).knows(kind, unit.ref.namespace);
  return { phase: absent ? "never" : "unknown", results: NO_RESULTS };
}
