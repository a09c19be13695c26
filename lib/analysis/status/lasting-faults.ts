import type { Actual } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { timeAt } from "@/lib/model/kube";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { PATIENCE } from "@/lib/kube/readiness/subject";
import { actually, explained, isDown } from "@/lib/kube/readiness/verdict";
import type { Tracker } from "./cells";
import { observe, type Observed } from "./observation";
import { isAtWork, isUnwell, reportedOf, type Reported } from "./reported";
import { countsForUnit } from "./unit-actual";

/** A resource that has been unwell for longer than is normal. */
export interface Fault {
  resource: Resource;
  actual: Actual;
  reason: "missing" | "not-ready" | NonNullable<Actual["impaired"]>["reason"];
  since?: number;
}

interface Context {
  sync: SyncState;
  reported: Reported | undefined;
  tracker: Tracker;
}

/** Git may be ahead of the controller, and a dump may be partial, so absence alone is no fault. */
function missing(resource: Resource, actual: Actual, { sync, reported, tracker }: Context): Fault | undefined {
  if (!reported || reported.excuse || isAtWork(sync) || sync.phase === "never") return undefined;
  if (reported.means === "missing") return { resource, actual, reason: "missing", since: reported.since };
  const outcome = sync.results.get(resource)?.outcome;
  if (resource.implicit || (outcome !== "applied" && outcome !== "passed")) return undefined;
  if (reported.means === "well" && reported.seesDrift) return undefined;
  const isSettled = sync.finishedAt !== undefined && tracker.live.hasLasted(sync.finishedAt, PATIENCE.retry);
  return isSettled ? { resource, actual, reason: "missing" } : undefined;
}

export const beganWithSync = (since: number | undefined, sync: SyncState) =>
  isAtWork(sync) && (since ?? Infinity) >= (sync.startedAt ?? -Infinity);

function notReady(resource: Resource, actual: Actual, { sync, reported, tracker }: Context): Fault | undefined {
  const { live, estate } = tracker;
  const since =
    actual.since ??
    reported?.since ??
    sync.finishedAt ??
    timeAt(live.get(resource.ref), "metadata", "creationTimestamp");
  const fault: Fault = { resource, actual, reason: "not-ready", since };
  if (reported?.means === "failed" && isUnwell(reported) && actual.state === "failed") return fault;
  // What a sync under way has disturbed is judged with that sync, unless its Pods are seen to fail.
  const hasFailedPod = actual.evidence.some(({ ref, state }) => ref.kind === KIND.pod && state === "failed");
  if (beganWithSync(since, sync) && !hasFailedPod) return undefined;
  const patience =
    actual.state === "failed" || actual.wasReady ? PATIENCE.retry : estate.config.stuckAfterSeconds * 1000;
  return since === undefined || live.hasLasted(since, patience) ? fault : undefined;
}

function faultOf(resource: Resource, { actual, believed }: Observed, context: Context): Fault | undefined {
  if (actual.state === "absent") return missing(resource, actual, context);
  // What the controller passes while it is down is `false-healthy`.
  if (isDown(actual))
    return believed.health === "Healthy" || believed.health === "NoCheck"
      ? undefined
      : notReady(resource, actual, context);
  if (actual.impaired) {
    const summary = actual.notice ?? actual.summary;
    return { resource, actual: { ...actual, summary }, ...actual.impaired };
  }
  // An object may tell nothing of its readiness, as an Ingress without an address, and hold its unit all the same.
  if (believed.health === "Progressing" && actual.state === "unknown")
    return context.reported?.means === "moving" && context.sync.phase === "succeeded"
      ? notReady(resource, actual, context)
      : undefined;
  if (believed.health !== "Degraded" || !isUnwell(context.reported)) return undefined;
  const said = actually(resource.ref, "failed", explained("is degraded", believed.message ?? []));
  return { resource, actual: said, reason: "degraded", since: context.reported?.since };
}

/** The faults of a unit's own resources. A unit inside it answers for itself, unless it is gone. */
export function lastingFaultsOf(unit: Unit, tracker: Tracker): Fault[] {
  const { sync, resources } = tracker.read(observe, unit);
  const context = { sync, reported: tracker.read(reportedOf, unit), tracker };
  const faults: Fault[] = [];
  for (const [resource, observed] of resources) {
    if (resource.hook || (resource.child && observed.actual.state !== "absent")) continue;
    const isDoubted = observed.believed.health === "Degraded" || observed.believed.health === "Progressing";
    if (!isDoubted && !countsForUnit(resource, observed, sync)) continue;
    const fault = faultOf(resource, observed, context);
    if (fault) faults.push(fault);
  }
  return faults;
}
