import type { Health } from "@/lib/model/health";
import type { Fields } from "@/lib/model/kube";
import type { SimulatedSync } from "@/lib/model/simulation";
import type { Resource } from "@/lib/model/unit";

const PHASES = { running: "Running", retrying: "Running", failed: "Failed", succeeded: "Succeeded" } as const;

function resultsOf({ at, steps, attempts, failure, hasPassed }: SimulatedSync): Fields[] {
  const refusals = new Map(failure?.refusals.toReversed().map((refusal) => [refusal.resource, refusal]));
  const unhealthy = new Set(failure?.unhealthy);
  const resultOf = (resource: Resource, step: number): Fields[] => {
    const { group, kind, namespace, name } = resource.ref;
    const entry = { group, kind, namespace, name, syncPhase: resource.wave.phase };
    const refusal = refusals.get(resource);
    if (refusal) return [{ ...entry, status: "SyncFailed", hookPhase: "Failed", message: refusal.message }];
    if ((attempts.at(-1)?.appliedAt[step] ?? Infinity) > at) return [];
    const hookPhase = unhealthy.has(resource) ? "Failed" : hasPassed(resource) ? "Succeeded" : "Running";
    return [{ ...entry, status: "Synced", hookPhase, message: `${name} created` }];
  };
  return steps.flatMap((resources, step) => resources.flatMap((resource) => resultOf(resource, step)));
}

function messageOf({ phase, failure }: SimulatedSync): string {
  if (!failure) return phase === "succeeded" ? "successfully synced (all tasks run)" : "one or more tasks are running";
  if (failure.atDryRun) return "one or more synchronization tasks are not valid";
  const [refusal] = failure.refusals;
  return refusal
    ? `one or more objects failed to apply, reason: ${refusal.message}`
    : "one or more synchronization tasks completed unsuccessfully";
}

function operationOf(sync: SimulatedSync): Fields | undefined {
  const { unit, attempts, phase, timestamp } = sync;
  const attempt = attempts.at(-1);
  if (!attempt || phase === "waiting") return undefined;
  const { limit } = unit.retry;
  return {
    phase: PHASES[phase],
    message: messageOf(sync),
    operation: { retry: { limit: limit === Infinity ? -1 : limit } },
    retryCount: attempt.number - (phase === "retrying" ? 0 : 1),
    startedAt: timestamp(attempts[0]?.startedAt ?? 0),
    finishedAt: phase === "running" ? undefined : timestamp(attempt.endedAt ?? 0),
    syncResult: { revision: unit.repository?.revision, resources: resultsOf(sync) },
  };
}

function overallHealth(healths: readonly Health[]): Health {
  if (healths.length > 0 && healths.every((health) => health === "Missing")) return "Missing";
  return (["Degraded", "Progressing"] as const).find((health) => healths.includes(health)) ?? "Healthy";
}

export function applicationStatus(sync: SimulatedSync): Fields {
  const { unit, steps, phase, healthOf } = sync;
  const resources = steps.flat();
  const healths = resources.map(healthOf);
  const entries = resources.map(({ ref: { group, kind, namespace, name }, version, check, wave }, index) => {
    const health = check.origin === "none" ? undefined : { status: healths[index] };
    return { group, version, kind, namespace, name, syncWave: wave.wave, health };
  });
  const [failure] = unit.failures;
  return {
    sync: { status: phase === "succeeded" ? "Synced" : "OutOfSync", revision: unit.repository?.revision },
    health: { status: overallHealth(healths) },
    resources: entries,
    operationState: operationOf(sync),
    conditions: failure && phase === "waiting" ? [{ type: "ComparisonError", message: failure.message }] : [],
  };
}

export function applicationSetStatus({ steps, healthOf }: SimulatedSync): Fields {
  const progress = { Missing: "Waiting", Healthy: "Healthy" } as Partial<Record<Health, string>>;
  const rolled = steps.flatMap((resources) => resources.filter(({ wave }) => wave.phase === "Step"));
  return {
    applicationStatus: rolled.map((resource) => ({
      application: resource.ref.name,
      status: progress[healthOf(resource)] ?? "Progressing",
    })),
  };
}
