import { shortId } from "@/lib/controllers/flux/results";
import { apiVersionOf, type Fields } from "@/lib/model/kube";
import type { Failure, Refusal } from "../model";
import { refusalText, type UnitState } from "./unit-state";

function helmRefusal(refusal: Refusal, atDryRun: boolean): string {
  const { group, kind, namespace = "", name } = refusal.resource.ref;
  return atDryRun
    ? `resource mapping not found for name: "${name}" namespace: "${namespace}" from "": ${refusalText(refusal)}`
    : `failed to create resource: ${namespace}/${name} ${apiVersionOf(group, refusal.resource.version)}, Kind=${kind}: ${refusalText(refusal)}`;
}

function errorOf({ refusals: [refusal], unhealthy, atDryRun }: Failure, isRelease: boolean): string {
  if (!refusal)
    return `timeout waiting for: [${unhealthy.map(({ ref }) => `${shortId(ref)} status: 'InProgress'`).join(", ")}]`;
  if (isRelease) return helmRefusal(refusal, atDryRun);
  return `${shortId(refusal.resource.ref)} dry-run failed: ${refusalText(refusal)}`;
}

/** Why it has not started. */
function blockerOf({ unit, world, at }: UnitState): { reason: string; message: string } | undefined {
  const script = world.script.units.get(unit);
  const need = script?.before.find(({ offers }) => world.met(offers).at > at) ?? script?.before.at(-1);
  const dependency = script?.lacks ?? (need?.type === "depends-on" ? need.offers[0].resource.ref : undefined);
  const [failure] = unit.failures;
  if (dependency) {
    const state = script?.lacks ? "not found" : "is not ready";
    return {
      reason: "DependencyNotReady",
      message: `dependency '${dependency.namespace}/${dependency.name}' ${state}`,
    };
  }
  if (failure) return { reason: "BuildFailed", message: failure.message };
  if (!need?.wanted) return undefined;
  const { group, kind, name } = need.wanted;
  return { reason: group ? "SourceNotReady" : "ValuesError", message: `${kind} "${name}" not found` };
}

export function fluxStatus(state: UnitState): Fields {
  const { unit, world, attempt, failure, phase, stamp } = state;
  const { created, attempts } = world.unit(unit);
  const condition = (type: string, status: string, at: number, reason: string, message: string) => ({
    ...{ type, status, reason, message },
    lastTransitionTime: stamp(at),
  });
  if (!attempt) {
    const blocker = blockerOf(state);
    const conditions = blocker && [condition("Ready", "False", created.at, blocker.reason, blocker.message)];
    return { observedGeneration: -1, conditions };
  }
  const isRelease = unit.ref.kind === "HelmRelease";
  const { startedAt, endedAt = 0, number } = attempt;
  const shared = {
    observedGeneration: phase === "succeeded" ? 1 : -1,
    lastAttemptedRevision: unit.repository?.revision,
  };
  if (phase === "running")
    return {
      ...shared,
      conditions: [
        condition("Ready", "Unknown", startedAt, "Progressing", "Reconciliation in progress"),
        condition("Reconciling", "True", startedAt, "Progressing", "Running health checks"),
      ],
    };
  const reason = failure ? "ReconciliationFailed" : "ReconciliationSucceeded";
  const message = failure ? errorOf(failure, isRelease) : "Applied";
  const firstStart = failure ? (attempts[0]?.startedAt ?? startedAt) : startedAt;
  const counted = attempts.filter((each) => each.startedAt <= startedAt && each.failure?.atDryRun === false);
  return {
    ...shared,
    installFailures: isRelease ? counted.length : undefined,
    history: [
      {
        lastReconciledStatus: reason,
        firstReconciled: stamp(endedAt),
        lastReconciled: stamp(endedAt),
        lastReconciledDuration: `${endedAt - firstStart}ms`,
        totalReconciliations: failure ? number : 1,
      },
    ],
    conditions: [
      condition("Ready", failure ? "False" : "True", endedAt, reason, message),
      ...(phase === "failed" ? [condition("Stalled", "True", endedAt, "RetriesExceeded", message)] : []),
    ],
  };
}
