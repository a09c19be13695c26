import { KIND, SERVER_KINDS, WEBHOOK_KINDS } from "@/lib/model/kinds";
import { numberAt } from "@/lib/model/kube";
import type { Resource, Retry } from "@/lib/model/unit";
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
  /** How long an object that waits for nothing takes to go. */
  deletion: 2 * SECOND,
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
