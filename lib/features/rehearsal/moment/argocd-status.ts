import type { Health } from "@/lib/model/health";
import type { Fields } from "@/lib/model/kube";
import type { Resource } from "@/lib/model/unit";
import { healthAt, refusalText, type UnitState } from "./unit-state";

const PHASES = { running: "Running", retrying: "Running", failed: "Failed", succeeded: "Succeeded" } as const;

const stepsOf = ({ world, unit }: UnitState) => world.script.units.get(unit)?.steps ?? [];

function resultsOf(state: UnitState): Fields[] {
  const { world, at, attempt, failure } = state;
  const refusals = new Map(failure?.refusals.toReversed().map((refusal) => [refusal.resource, refusal]));
  const unhealthy = new Set(failure?.unhealthy);
  const resultOf = (resource: Resource, step: number): Fields[] => {
    const { group, kind, namespace, name } = resource.ref;
    const entry = { group, kind, namespace, name, syncPhase: resource.wave.phase };
    const refusal = refusals.get(resource);
    if (refusal) return [{ ...entry, status: "SyncFailed", hookPhase: "Failed", message: refusalText(refusal) }];
    if ((attempt?.appliedAt[step] ?? Infinity) > at) return [];
    const hasPassed = world.resource(resource).passed.at <= at;
    const hookPhase = unhealthy.has(resource) ? "Failed" : hasPassed ? "Succeeded" : "Running";
    return [{ ...entry, status: "Synced", hookPhase, message: `${name} created` }];
  };
  return stepsOf(state).flatMap((resources, step) => resources.flatMap((resource) => resultOf(resource, step)));
}

function messageOf({ phase, failure }: UnitState): string {
  if (!failure) return phase === "succeeded" ? "successfully synced (all tasks run)" : "one or more tasks are running";
  if (failure.atDryRun) return "one or more synchronization tasks are not valid";
  const [refusal] = failure.refusals;
  return refusal
    ? `one or more objects failed to apply, reason: ${refusalText(refusal)}`
    : "one or more synchronization tasks completed unsuccessfully";
}

function operationOf(state: UnitState): Fields | undefined {
  const { unit, world, attempt, phase, stamp } = state;
  if (!attempt || phase === "waiting") return undefined;
  const { limit } = unit.retry;
  return {
    phase: PHASES[phase],
    message: messageOf(state),
    operation: { retry: { limit: limit === Infinity ? -1 : limit } },
    retryCount: attempt.number - (phase === "retrying" ? 0 : 1),
    startedAt: stamp(world.unit(unit).attempts[0]?.startedAt ?? 0),
    finishedAt: phase === "running" ? undefined : stamp(attempt.endedAt ?? 0),
    syncResult: { revision: unit.repository?.revision, resources: resultsOf(state) },
  };
}

function overallHealth(healths: readonly Health[]): Health {
  if (healths.length > 0 && healths.every((health) => health === "Missing")) return "Missing";
  return (["Degraded", "Progressing"] as const).find((health) => healths.includes(health)) ?? "Healthy";
}

export function applicationStatus(state: UnitState): Fields {
  const { unit, world, at, phase } = state;
  const resources = stepsOf(state).flat();
  const healths = resources.map((resource) => healthAt(resource, world, at));
  const entries = resources.map(({ ref: { group, kind, namespace, name }, version, check, wave }, index) => {
    const health = check.origin === "none" ? undefined : { status: healths[index] };
    return { group, version, kind, namespace, name, syncWave: wave.wave, health };
  });
  const [failure] = unit.failures;
  return {
    sync: { status: phase === "succeeded" ? "Synced" : "OutOfSync", revision: unit.repository?.revision },
    health: { status: overallHealth(healths) },
    resources: entries,
    operationState: operationOf(state),
    conditions: failure && phase === "waiting" ? [{ type: "ComparisonError", message: failure.message }] : [],
  };
}

export function applicationSetStatus(state: UnitState): Fields {
  const { world, at } = state;
  const progress = { Missing: "Waiting", Healthy: "Healthy" } as Partial<Record<Health, string>>;
  const rolled = stepsOf(state).flatMap((resources) => resources.filter(({ wave }) => wave.phase === "Step"));
  return {
    applicationStatus: rolled.map((resource) => ({
      application: resource.ref.name,
      status: progress[healthAt(resource, world, at)] ?? "Progressing",
    })),
  };
}
