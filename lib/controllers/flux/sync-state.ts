import { conditionOf, flagAt, numberAt, textAt, type Condition, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { clusterOf, kindKey, type Ref } from "@/lib/model/ref";
import type { SyncState, Unit } from "@/lib/model/unit";
import { SOURCE_GROUP } from "./kinds";
import { isRoutineSpell, lastRunOf } from "@/lib/kube/readiness/flux-progress";
import { failureOf, lastError } from "./refusal";
import { allPassed, resultsOf, type Results } from "./results";
import { chartRefOf, dataInputsOf, dependsOnOf, sourceRefOf } from "./spec";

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
    // A HelmRepository of type oci has no conditions.
    if (!source || !current || (conditionOf(current, "Ready")?.status ?? "True") !== "True") return source;
    const chart = chartRefOf(ref, source);
    return live.get(chart) ? chart : source;
  }
  if (reason !== "ValuesError" && !message.includes("substitute from")) return undefined;
  return dataInputsOf(object, ref).find((input) => message.includes(`"${input.ref.name}" not found`))?.ref;
}

/** How helm-controller said that it had given up, before it had the Stalled condition. */
const RETRIES_EXHAUSTED = /^(install|upgrade) retries exhausted/;

function hasStalled(object: KubeObject | undefined): boolean {
  return object !== undefined && conditionOf(object, "Stalled")?.status === "True";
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
  if (blockedBy) {
    const blockerHasGivenUp = (blockedBy.group === SOURCE_GROUP && hasStalled(live.get(blockedBy))) || undefined;
    return { phase: "blocked", blockedBy, blockerHasGivenUp, message, startedAt: ready.changedAt, results: none };
  }

  const failedRun = run && !run.succeeded ? run : undefined;
  const failure = failureOf(object);
  if (!failure && !failedRun)
    return { phase: "running", message, startedAt: ready.changedAt, results: resultsOf(unit, object, "", live) };

  const reader = live.cluster(clusterOf(unit.ref));
  const error = (failure ? failure.message : lastError(object, reader)) ?? "";
  const failures = Math.max(
    ...["installFailures", "upgradeFailures"].map((key) => numberAt(object, "status", key) ?? 0),
  );
  const isStalled = hasStalled(object) || RETRIES_EXHAUSTED.test(ready.message ?? "");
  return {
    phase: isStalled ? "failed" : "retrying",
    // Helm lists its complaints on lines of their own, and its log follows an empty one.
    message: error.split("\n\n", 1)[0]?.trim() || message,
    startedAt: (failedRun && firstStart) ?? (failure ?? ready).changedAt,
    finishedAt: isStalled ? ready.changedAt : undefined,
    attempt: Math.max(failures, failedRun?.count ?? 1),
    retriesLeft: isStalled ? 0 : failures === 0 ? Infinity : Math.max(0, unit.retry.limit + 1 - failures),
    results: resultsOf(unit, object, error, live),
  };
}

export function syncStateOf(unit: Unit, live: Live): SyncState {
  const object = live.get(unit.ref);
  if (object) return { ...stateOf(unit, object, live), revision: textAt(object, "status", "lastAttemptedRevision") };
  const isAbsent = live.cluster(clusterOf(unit.ref)).knows(kindKey(unit.ref), unit.ref.namespace);
  return { phase: isAbsent ? "never" : "unknown", results: new Map() };
}
