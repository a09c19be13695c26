import { apiVersionOf, type Fields } from "@/lib/model/kube";
import type { SimulatedFailure, SimulatedRefusal, SimulatedSync } from "@/lib/model/simulation";
import { shortId } from "./results";

function helmRefusal(refusal: SimulatedRefusal, atDryRun: boolean): string {
  const { group, kind, namespace = "", name } = refusal.resource.ref;
  return atDryRun
    ? `resource mapping not found for name: "${name}" namespace: "${namespace}" from "": ${refusal.message}`
    : `failed to create resource: ${namespace}/${name} ${apiVersionOf(group, refusal.resource.version)}, Kind=${kind}: ${refusal.message}`;
}

function errorOf({ refusals: [refusal], unhealthy, atDryRun }: SimulatedFailure, isRelease: boolean): string {
  if (!refusal)
    return `timeout waiting for: [${unhealthy.map(({ ref }) => `${shortId(ref)} status: 'InProgress'`).join(", ")}]`;
  if (isRelease) return helmRefusal(refusal, atDryRun);
  return `${shortId(refusal.resource.ref)} dry-run failed: ${refusal.message}`;
}

/** Why the unit has not started. */
function blockerOf({ unit, awaited }: SimulatedSync): { reason: string; message: string } | undefined {
  if (awaited && awaited.as !== "input") {
    const { namespace, name } = awaited.ref;
    const state = awaited.as === "missing-dependency" ? "not found" : "is not ready";
    return { reason: "DependencyNotReady", message: `dependency '${namespace}/${name}' ${state}` };
  }
  const [failure] = unit.failures;
  if (failure) return { reason: "BuildFailed", message: failure.message };
  if (!awaited) return undefined;
  const { group, kind, name } = awaited.ref;
  return { reason: group ? "SourceNotReady" : "ValuesError", message: `${kind} "${name}" not found` };
}

export function fluxStatus(sync: SimulatedSync): Fields {
  const { unit, createdAt, attempts, failure, phase, timestamp } = sync;
  const attempt = attempts.at(-1);
  const condition = (type: string, status: string, at: number, reason: string, message: string) => ({
    ...{ type, status, reason, message },
    lastTransitionTime: timestamp(at),
  });
  if (!attempt) {
    const blocker = blockerOf(sync);
    const conditions = blocker && [condition("Ready", "False", createdAt, blocker.reason, blocker.message)];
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
  const counted = attempts.filter((each) => each.failure?.atDryRun === false);
  return {
    ...shared,
    installFailures: isRelease ? counted.length : undefined,
    history: [
      {
        lastReconciledStatus: reason,
        firstReconciled: timestamp(endedAt),
        lastReconciled: timestamp(endedAt),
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
