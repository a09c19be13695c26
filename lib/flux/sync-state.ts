import { conditionOf, flagAt, numberAt, textAt, type Condition, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { clusterOf, kindKey, makeRef, refKey, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type SyncResult, type SyncState, type Unit } from "@/lib/model/unit";
import { inventoryOf } from "./inventory";
import { SOURCE_GROUP } from "./kinds";
import { isRoutineSpell, lastRunOf, unhealthyIn } from "./progress";
import { lastError, refusalsIn, refuses } from "./refusal";
import { dataInputsOf, dependsOnOf, sourceRefOf } from "./spec";

type Results = Map<Resource, SyncResult>;

function blockerOf(object: KubeObject, { ref }: Unit, ready: Condition, live: Live): Ref | undefined {
  const { reason, message = "" } = ready;
  if (reason === "DependencyNotReady") {
    const entries = dependsOnOf(object, ref).map((entry) => entry.ref);
    const isNamed = ({ namespace, name }: Ref) => message.includes(`${namespace ?? ""}/${name}'`);
    return entries.find(isNamed) ?? entries.find(({ name }) => message.includes(`/${name} `)) ?? entries[0];
  }
  // A path that the artifact lacks is ArtifactFailed too, and no fault of the source.
  if (reason === "SourceNotReady" || (reason === "ArtifactFailed" && !message.includes("path not found"))) {
    const source = sourceRefOf(object, ref);
    const current = source && live.get(source);
    if (!source || !current || conditionOf(current, "Ready")?.status === "False") return source;
    const chart = makeRef(SOURCE_GROUP, "HelmChart", source.namespace, `${ref.namespace}-${ref.name}`, ref.cluster);
    return live.get(chart) ? chart : source;
  }
  if (reason !== "ValuesError" && !message.includes("substitute from")) return undefined;
  return dataInputsOf(object, ref).find((input) => message.includes(`"${input.ref.name}" not found`))?.ref;
}

const shortId = ({ kind, namespace, name }: Ref) => [kind, namespace, name].filter(Boolean).join("/");

/** Git may be ahead of the cluster, so only what the inventory lists is known to have been applied. */
function appliedResources(unit: Unit, object: KubeObject): Resource[] {
  const inventory = inventoryOf(object, unit.cluster);
  const listed = inventory && new Set(inventory.map((entry) => refKey(entry.ref)));
  const isListed = ({ ref }: Resource) => listed?.has(refKey(ref)) || listed?.has(refKey({ ...ref, namespace: "" }));
  return resourcesOf(unit).filter((one) => !listed || one.hook || one.implicit || one.inferred || isListed(one));
}

function allPassed(unit: Unit, object: KubeObject): Results {
  return new Map(appliedResources(unit, object).map((resource) => [resource, { outcome: "passed" }]));
}

function afterRefusal(unit: Unit, error: string): Results {
  const results: Results = new Map();
  const resources = resourcesOf(unit);
  for (const refusal of refusalsIn(error))
    for (const resource of resources.filter(({ ref }) => refuses(refusal, ref))) {
      const atDryRun = refusal.atDryRun && (unit.dryRun === "unit" || resource.wave.step === 0);
      results.set(resource, { outcome: "refused", message: refusal.message, atDryRun });
    }
  const step = Math.min(...[...results.keys()].map((resource) => resource.wave.step));
  if (results.size > 0)
    for (const resource of resources) if (resource.wave.step < step) results.set(resource, { outcome: "passed" });
  return results;
}

function afterHealthCheck(unit: Unit, object: KubeObject, error: string): Results {
  const unhealthy = unhealthyIn(error);
  const resultOf = (resource: Resource): SyncResult => {
    const status = unhealthy.get(shortId(resource.ref));
    if (status) return { outcome: status === "Failed" ? "failed" : "waiting", message: error };
    return { outcome: unhealthy.size > 0 || resource.check.origin === "none" ? "passed" : "applied" };
  };
  return new Map(appliedResources(unit, object).map((resource) => [resource, resultOf(resource)]));
}

const FAILED_WAIT = /health check failed|timeout waiting for|failed early|context deadline exceeded|timed out waiting/;

function resultsOf(unit: Unit, object: KubeObject, error: string): Results {
  const refused = afterRefusal(unit, error);
  if (refused.size > 0) return refused;
  const isChecking = conditionOf(object, "Reconciling")?.message?.startsWith("Running health checks");
  return isChecking || FAILED_WAIT.test(error) ? afterHealthCheck(unit, object, error) : refused;
}

function stateOf(unit: Unit, object: KubeObject, live: Live): SyncState {
  const ready = conditionOf(object, "Ready");
  const run = lastRunOf(object);
  const none: Results = new Map();
  const message = ready?.message?.split("\n", 1)[0];
  if (flagAt(object, "spec", "suspend"))
    return { phase: "suspended", message, results: ready?.status === "True" ? allPassed(unit, object) : none };
  if (!ready) return { phase: "never", results: none };

  const firstStart = run?.firstAt === undefined ? undefined : run.firstAt - run.durationMs;
  if (ready.status === "True" || isRoutineSpell(object, live)) {
    const finishedAt = run?.firstAt ?? ready.changedAt;
    return { phase: "succeeded", startedAt: firstStart, finishedAt, results: allPassed(unit, object) };
  }
  const blockedBy = ready.status === "False" ? blockerOf(object, unit, ready, live) : undefined;
  if (blockedBy) return { phase: "blocked", blockedBy, message, startedAt: ready.changedAt, results: none };

  const failedRun = run && !run.succeeded ? run : undefined;
  if (ready.status !== "False" && !failedRun)
    return { phase: "running", message, startedAt: ready.changedAt, results: resultsOf(unit, object, "") };

  const reader = live.cluster(clusterOf(unit.ref));
  const released = conditionOf(object, "Released");
  // After a rollback or an uninstall, Ready tells of the remedy, and only Released of the failure.
  const condition = released?.status === "False" ? released : ready.status === "False" ? ready : undefined;
  const error = (condition ? condition.message : lastError(object, reader)) ?? "";
  const failures = Math.max(
    ...["installFailures", "upgradeFailures"].map((key) => numberAt(object, "status", key) ?? 0),
  );
  const isStalled = conditionOf(object, "Stalled")?.status === "True";
  return {
    phase: isStalled ? "failed" : "retrying",
    message: error.split("\n", 1)[0] || message,
    startedAt: (failedRun && firstStart) ?? ready.changedAt,
    finishedAt: isStalled ? ready.changedAt : undefined,
    attempt: Math.max(failures, failedRun?.count ?? 1),
    retriesLeft: isStalled ? 0 : failures === 0 ? Infinity : Math.max(0, unit.retry.limit + 1 - failures),
    results: resultsOf(unit, object, error),
  };
}

export function syncStateOf(unit: Unit, live: Live): SyncState {
  const object = live.get(unit.ref);
  if (object) return { ...stateOf(unit, object, live), revision: textAt(object, "status", "lastAttemptedRevision") };
  const isAbsent = live.cluster(clusterOf(unit.ref)).knows(kindKey(unit.ref), unit.ref.namespace);
  return { phase: isAbsent ? "never" : "unknown", results: new Map() };
}
