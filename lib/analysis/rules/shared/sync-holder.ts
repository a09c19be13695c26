import { selfOf } from "@/lib/analysis/needs/unit-needs";
import type { Tracker } from "@/lib/analysis/status/cells";
import { leavingIn } from "@/lib/analysis/status/deletions";
import { syncOf } from "@/lib/analysis/status/observation";
import { wantOf } from "@/lib/analysis/status/refusals";
import { shortfallsOf } from "@/lib/analysis/status/shortfalls";
import { failureOfSync, type SyncFailure } from "@/lib/analysis/status/sync-failure";
import { traceRefusal } from "@/lib/analysis/status/traced-needs";
import { actualOfResource, unitActual } from "@/lib/analysis/status/unit-actual";
import { outlastsRetries } from "@/lib/kube/readiness/failures/failures";
import { isDown } from "@/lib/kube/readiness/verdict";
import type { Actual } from "@/lib/model/health";
import { unitId, type Ref } from "@/lib/model/ref";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { blockerOf } from "./hung-deletions";
import { causeOf } from "./need-groups";

/** What really holds a sync. */
export interface Holder {
  cause?: Ref;
  culprit?: Resource;
  actual: Actual;
  failure?: SyncFailure;
}

/** The resource that the latest attempt stopped at: refused, failed or still awaited, in that order. */
export function stoppedAt(sync: SyncState, tracker: Tracker): Resource | undefined {
  const withOutcome = (outcome: string) =>
    [...sync.results].filter(([, result]) => result.outcome === outcome).map(([resource]) => resource);
  const [refused, waiting] = [withOutcome("refused"), withOutcome("waiting")];
  return (
    // One that is refused on its own merits may be what the others are refused for want of.
    refused.find((resource) => !wantOf(resource, sync)) ??
    refused[0] ??
    withOutcome("failed")[0] ??
    waiting.find((resource) => isDown(tracker.read(actualOfResource, resource))) ??
    waiting[0]
  );
}

/** The provider that a resource is held for want of. */
function providerHolding(resource: Resource, sync: SyncState, whole: Actual, tracker: Tracker): Holder | undefined {
  const { unit } = resource;
  const [shortfall] = tracker
    .read(shortfallsOf, unit)
    .filter(({ need }) => need.consumer === resource)
    .sort((a, b) => Number(b.refused) - Number(a.refused));
  const isRefused = sync.results.get(resource)?.outcome === "refused";
  if (shortfall && (shortfall.refused || (!isRefused && shortfall.actual.state !== "absent")))
    return {
      cause: causeOf(shortfall.offer.resource, unit),
      culprit: shortfall.offer.resource,
      actual: isDown(shortfall.actual) ? shortfall.actual : whole,
    };
  const trace = wantOf(resource, sync) === "webhook" ? traceRefusal(resource, sync, tracker.live) : undefined;
  return trace?.cause && isDown(trace.actual) ? trace : undefined;
}

/** Follows dependencies, child units, prunes and unmet needs down to what really holds a unit. */
export function holderOf(unit: Unit, tracker: Tracker, visited = new Set<Unit>()): Holder {
  const sync = tracker.read(syncOf, unit);
  const { actual, worst } = tracker.read(unitActual, unit);
  const isInner = visited.size > 0;
  const own: Holder = { cause: isInner ? unit.ref : undefined, culprit: isInner ? unit.self : undefined, actual };
  if (visited.has(unit)) return own;
  visited.add(unit);
  const explainedBy = (holder: Holder, failure: SyncFailure | undefined): Holder =>
    failure?.object ? { ...holder, failure, cause: failure.object, culprit: failure.resource } : { ...holder, failure };

  if (sync.phase === "blocked") {
    const blocker = sync.blockedBy && tracker.structure.byId.get(unitId(sync.blockedBy));
    if (!blocker)
      return explainedBy({ ...own, cause: own.cause ?? sync.blockedBy }, failureOfSync(unit, sync, tracker));
    const behind = holderOf(blocker, tracker, visited);
    // The first unit that is really broken is the cause, not the ones that wait for it.
    return tracker.read(syncOf, blocker).phase === "blocked"
      ? behind
      : { ...behind, cause: blocker.ref, culprit: selfOf(blocker) };
  }
  if (sync.knownAs) return explainedBy(own, failureOfSync(unit, sync, tracker));
  const stopped = stoppedAt(sync, tracker);
  const [leaving] = !stopped && sync.phase === "running" ? leavingIn(unit, tracker) : [];
  if (leaving) return { cause: blockerOf(leaving, tracker), culprit: leaving.resource, actual: leaving.actual };
  const resource = stopped ?? worst;
  const state = resource && tracker.read(actualOfResource, resource);
  const isRefused = resource && sync.results.get(resource)?.outcome === "refused";
  const found = failureOfSync(unit, sync, tracker, stopped && state && { resource: stopped, actual: state });
  // An object that is seen to fail says more than a timeout or a failed hook.
  const isVague = found?.isStated && !outlastsRetries(found.known) && !isRefused && state?.state === "failed";
  const failure = isVague ? undefined : found;
  if (!resource || !state || (failure && !stopped)) return explainedBy(own, failure);

  const provider = providerHolding(resource, sync, actual, tracker);
  if (provider && provider.actual !== actual) return provider;
  if (provider) return { ...provider, failure };
  if (resource.child && !isRefused && !failure) return holderOf(resource.child, tracker, visited);
  // A hook that failed is often removed, and then only the sync's result has the reason.
  const isTold = isRefused || (resource.hook && failure?.isStated);
  return explainedBy({ cause: resource.ref, culprit: resource, actual: isTold ? actual : state }, failure);
}
