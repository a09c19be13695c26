import { isAwaitedAfterRefusal } from "@/lib/controllers/argocd/after-refusal";
import { instanceFor } from "@/lib/controllers/argocd/settings/instance-for";
import { parseDuration } from "@/lib/base/duration";
import type { Estate } from "@/lib/model/estate";
import { KIND, SERVER_KINDS, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { numberAt, textAt } from "@/lib/model/kube";
import type { Resource, Retry, Unit } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { NEVER } from "./clock";

const SECOND = 1000;

/** Manifests say nothing of these times, so they are assumed. */
export const USUAL = {
  operator: 30 * SECOND,
  workload: 10 * SECOND,
  other: 5 * SECOND,
  /** How long a controller takes to notice a change. */
  reaction: SECOND,
  /** How long before it is ready an operator has created its CRDs. */
  servedLead: 5 * SECOND,
} as const;

const AT_ONCE: readonly string[] = [KIND.crd, ...WEBHOOK_KINDS];
const WORKLOADS: readonly string[] = [...SERVER_KINDS, KIND.job, KIND.pod];

export function usualStartUp({ kind }: Resource, isOperator: boolean): number {
  if (isOperator) return USUAL.operator;
  if (AT_ONCE.includes(kind) || existenceSuffices(kind)) return 0;
  return WORKLOADS.includes(kind) ? USUAL.workload : USUAL.other;
}

/** How long after its apply a resource that is still not ready counts as failed. */
export function progressDeadlineOf({ kind, object, check }: Resource): number {
  if (kind !== KIND.deployment || check.origin !== "built-in") return NEVER;
  return (numberAt(object, "spec", "progressDeadlineSeconds") ?? 600) * SECOND;
}

export function backoff({ baseMs, factor, maxMs }: Retry, retry: number): number {
  return Math.max(SECOND / 2, Math.min(maxMs, baseMs * factor ** retry) || 0);
}

/** How a controller paces one unit. */
export interface Pace {
  /** The pause after a step is applied. */
  stepDelay: number;
  /** How long it waits for a step's checks. */
  timeout: number;
  /** How often it looks at a dependency that is not ready. */
  dependencyPoll: number;
  /** The checks of the last step are part of the attempt, and one failure ends the wait for all. */
  checksInAttempt: boolean;
  /** Whether, after a refusal, it still waits for this resource of that step. */
  awaitsAfterRefusal(resource: Resource): boolean;
}

function fluxTimeout({ definition: { kind, spec } }: Unit): number {
  const duration = (...path: string[]) => parseDuration(textAt(spec, ...path));
  if (kind !== "Kustomization") return duration("install", "timeout") ?? duration("timeout") ?? 300 * SECOND;
  return Math.max(30 * SECOND, duration("timeout") ?? (duration("interval") ?? 600 * SECOND) - 30 * SECOND);
}

export function paceOf(unit: Unit, { argocd }: Estate): Pace {
  const { controller, ref, definition } = unit;
  if (controller === "flux")
    return {
      stepDelay: 0,
      timeout: fluxTimeout(unit),
      dependencyPoll: (ref.kind === "ResourceSet" ? 5 : 30) * SECOND,
      checksInAttempt: true,
      awaitsAfterRefusal: () => false,
    };
  return {
    stepDelay: ref.kind === "Application" ? 2 * SECOND : 0,
    timeout: NEVER,
    dependencyPoll: 0,
    checksInAttempt: false,
    awaitsAfterRefusal: (resource) => isAwaitedAfterRefusal(resource, instanceFor(argocd, definition)),
  };
}
