import type { Actual, Readiness } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { mention, say, type Message } from "@/lib/model/message";
import { unitId } from "@/lib/model/ref";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import { actualOf } from "@/lib/kube/readiness/actual";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import { actually, isDown } from "@/lib/kube/readiness/verdict";
import { sentence } from "../wording/phrases";
import { byContent, type Cell, type Tracker } from "./cells";
import { observe, observeResource, type Observed } from "./observation";

export interface UnitActual {
  actual: Actual;
  /** The resource in it that is furthest from ready. */
  worst?: Resource;
}

const GRAVITY: Record<Readiness, number> = { failed: 4, progressing: 3, absent: 2, unknown: 1, ready: 0 };

/** Whether a resource's state says anything about its unit. */
export function countsForUnit(resource: Resource, { actual, exists }: Observed, sync: SyncState): boolean {
  if ((resource.inferred && !exists) || resource.wave.onlyOnFailure) return false;
  if (resource.hook)
    return sync.phase !== "succeeded" && ["waiting", "failed"].includes(sync.results.get(resource)?.outcome ?? "");
  // A finished Job may have been cleaned up. Secrets are never read, and many kinds of configuration have no status.
  if (actual.state === "absent") return resource.kind !== KIND.job || sync.phase !== "succeeded";
  return actual.state !== "unknown" || (!exists && !existenceSuffices(resource.kind));
}

/** Puts a unit at the head of the chain that leads to its cause. */
function through(unit: Unit, state: Readiness, summary: Message, cause: Actual): Actual {
  return { ...cause, state, stuck: undefined, evidence: [{ ref: unit.ref, state, summary }, ...cause.evidence] };
}

function ownTrouble(unit: Unit, sync: SyncState, tracker: Tracker): Actual | undefined {
  // A sync's own message may say only that some task failed.
  const results = sync.phase === "failed" || sync.phase === "retrying" ? [...sync.results.values()] : [];
  const stop = results.find(({ outcome }) => outcome === "refused" || outcome === "failed");
  const error = stop?.message ?? sync.message;
  const said = (clause: string) =>
    error ? say`${clause}: ${mention(unit.ref, sentence(error).slice(0, -1))}` : say`${clause}`;
  const since = sync.startedAt;
  switch (sync.phase) {
    case "failed":
      return actually(unit.ref, "failed", said("has given up"), { since });
    case "retrying":
      return actually(unit.ref, "progressing", said("failed and will retry"), { since });
    case "running":
      return actually(unit.ref, "progressing", "is syncing", { since });
    case "never":
      return actually(unit.ref, "progressing", unit.automated ? "has not synced yet" : "waits for someone to sync it");
    case "blocked": {
      const isUnit = sync.blockedBy && tracker.structure.byId.has(unitId(sync.blockedBy));
      const blocker = sync.blockedBy && !isUnit ? actualOf(sync.blockedBy, tracker.live) : undefined;
      if (blocker && isDown(blocker))
        return through(unit, blocker.state === "failed" ? "failed" : "progressing", said("cannot start"), blocker);
      return actually(unit.ref, "progressing", said("cannot start"), { since });
    }
    default:
      return undefined;
  }
}

/** A unit is as ready as what is in it, once its own sync has gone through. */
export const unitActual: Cell<Unit, UnitActual> = byContent((unit, tracker) => {
  const { live } = tracker;
  const object = live.get(unit.ref);
  if (object ? object.metadata.deletionTimestamp : !unit.assumed) return { actual: actualOf(unit.ref, live) };
  const { sync, resources } = tracker.read(observe, unit);
  let worst: { resource: Resource; actual: Actual } | undefined;
  let rolling: typeof worst;
  for (const [resource, observed] of resources) {
    const actual = resource.child ? tracker.read(unitActual, resource.child).actual : observed.actual;
    const counts = resource.child !== undefined || countsForUnit(resource, observed, sync);
    if (counts && GRAVITY[actual.state] > GRAVITY[worst?.actual.state ?? "ready"]) worst = { resource, actual };
    if (counts && actual.updating) rolling ??= { resource, actual };
  }
  const own = ownTrouble(unit, sync, tracker);
  const inside = worst?.actual.state;
  if (own && (sync.phase === "blocked" || (inside !== "failed" && inside !== "progressing"))) return { actual: own };
  if (!live.isConnected(unit.cluster))
    return { actual: actually(unit.ref, "unknown", "goes to a cluster that is not connected") };
  if (!worst) {
    const unseen = unit.contents === "unread" && sync.phase !== "succeeded";
    const actual = actually(unit.ref, unseen ? "unknown" : "ready", unseen ? "reports nothing" : "is ready", {
      since: sync.finishedAt,
    });
    if (!rolling) return { actual };
    return { actual: { ...actual, updating: true, notice: rolling.actual.notice }, worst: rolling.resource };
  }
  const state = own?.state === "failed" ? "failed" : inside === "absent" ? "progressing" : worst.actual.state;
  return { actual: through(unit, state, say`holds ${worst.resource.ref}`, worst.actual), worst: worst.resource };
});

/** Whether a resource can do its job. It depends on that resource alone, so that its consumers are rarely judged again. */
export const actualOfResource: Cell<Resource, Actual> = byContent((resource, tracker) => {
  const whole = resource.inferred ? resource.unit : resource.child;
  return (whole ? tracker.read(unitActual, whole) : tracker.read(observeResource, resource)).actual;
});
