import { parseDuration } from "@/lib/base/duration";
import { conditionOf, itemsAt, numberAt, textAt, timeAt, type KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";

/** Each level of `dependsOn` is polled every 30 s, so a healthy unit deep in a chain can be not Ready for a while. */
const SPELL_MS = 3 * 60_000;

export interface Run {
  succeeded: boolean;
  /** When the first and the last of these like runs ended. */
  firstAt?: number;
  lastAt?: number;
  durationMs: number;
  count: number;
}

/** The latest finished reconcile. Controllers that keep no history tell only whether it got through. */
export function lastRunOf(unit: KubeObject): Run | undefined {
  const [entry] = itemsAt(unit, "status", "history");
  const outcome = textAt(entry, "lastReconciledStatus");
  if (outcome)
    return {
      succeeded: outcome === "ReconciliationSucceeded",
      firstAt: timeAt(entry, "firstReconciled"),
      lastAt: timeAt(entry, "lastReconciled"),
      durationMs: parseDuration(textAt(entry, "lastReconciledDuration")) ?? 0,
      count: numberAt(entry, "totalReconciliations") ?? 1,
    };
  const release = textAt(entry, "status");
  if (release) {
    const at = timeAt(entry, "lastDeployed");
    return { succeeded: release === "deployed", firstAt: at, lastAt: at, durationMs: 0, count: 1 };
  }
  return textAt(unit, "status", "lastAppliedRevision") ? { succeeded: true, durationMs: 0, count: 1 } : undefined;
}

/** Whether it is only briefly not Ready, as every unit is while it, or one that it depends on, reconciles again. */
export function isRoutineSpell(unit: KubeObject, live: Pick<Live, "hasLasted">): boolean {
  const ready = conditionOf(unit, "Ready");
  if (!ready?.changedAt || !lastRunOf(unit)?.succeeded) return false;
  if (numberAt(unit, "status", "observedGeneration") !== unit.metadata.generation) return false;
  // New values or a new chart start a Helm action with no change of the spec.
  if (/^Running '\w+' action/.test(ready.message ?? "")) return false;
  const applied = textAt(unit, "status", "lastAppliedRevision");
  const isRepeat = !applied || applied === (textAt(unit, "status", "lastAttemptedRevision") ?? applied);
  const isWaiting = ready.reason === "DependencyNotReady" && !/not found|unable to get/.test(ready.message ?? "");
  return ((ready.status === "Unknown" && isRepeat) || isWaiting) && !live.hasLasted(ready.changedAt, SPELL_MS);
}
