import { rolloutStartOf } from "@/lib/kube/readiness/rollout";
import { actually, isDown } from "@/lib/kube/readiness/verdict";
import type { Actual } from "@/lib/model/health";
import { timeAt } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import type { Resource, SyncState, Unit } from "@/lib/model/unit";
import type { Cell, Tracker } from "./cells";
import { observe, observeResource, syncOf } from "./observation";

/** Timestamps have whole seconds, and come from different clocks. */
export const CLOCK_SLACK_MS = 2000;

/** What starts this soon after a sync has ended is taken to follow from it. */
export const SAME_CHANGE_MS = 60_000;

/** A new unit begins its first sync within about this long. */
const FIRST_SYNC_MS = 30_000;

/** Something that existed before has been changed, and is not ready at its new spec. Its old version may still serve. */
export interface Upgrade {
  since: number;
  actual: Actual;
  /** The workload or other resource that is furthest behind. Absent while only the unit's sync tells of it. */
  resource?: Resource;
}

export const createdAt = (ref: Ref, { live }: Tracker) => timeAt(live.get(ref), "metadata", "creationTimestamp");

const isActive = ({ phase }: SyncState) => phase === "running" || phase === "retrying";

/** Whether something began during a sync, or right after it. */
export function followsFrom(sync: SyncState, time: number | undefined): boolean {
  if (time === undefined || sync.startedAt === undefined || time < sync.startedAt - CLOCK_SLACK_MS) return false;
  return isActive(sync) || time <= (sync.finishedAt ?? sync.startedAt) + SAME_CHANGE_MS;
}

const existedBefore = (ref: Ref, time: number, tracker: Tracker) =>
  (createdAt(ref, tracker) ?? Infinity) < time - FIRST_SYNC_MS;

function upgradeOfObject(resource: Resource, actual: Actual, sync: SyncState, tracker: Tracker): Upgrade | undefined {
  if (actual.updating) {
    const began = rolloutStartOf(resource.ref, tracker.live);
    const isOfSync = began === undefined ? isActive(sync) : followsFrom(sync, began);
    const since = isOfSync ? sync.startedAt : began;
    if (since === undefined) return undefined;
    const own = actually(resource.ref, "progressing", "is still rolling out", { since: began });
    const evidence = [...own.evidence, ...actual.evidence.slice(1)];
    return {
      since,
      resource,
      actual: { ...own, summary: actual.notice ?? own.summary, evidence, remedy: actual.remedy },
    };
  }
  const { startedAt: since } = sync;
  if (since === undefined || resource.hook || !isDown(actual) || !sync.results.get(resource)?.changed) return undefined;
  return followsFrom(sync, actual.since) && existedBefore(resource.ref, since, tracker)
    ? { since, resource, actual }
    : undefined;
}

const SYNC_CLAUSES: Partial<Record<SyncState["phase"], string>> = {
  running: "is still syncing",
  retrying: "has failed to sync, and will retry",
  failed: "has given up its sync",
};

const upgradeOfUnit: Cell<Unit, Upgrade | undefined> = (unit, tracker) => {
  const { sync, resources } = tracker.read(observe, unit);
  const inside = [...resources].flatMap(
    ([resource, { actual }]) =>
      (resource.child
        ? tracker.read(upgradeOfUnit, resource.child)
        : upgradeOfObject(resource, actual, sync, tracker)) ?? [],
  );
  const weight = ({ resource, actual }: Upgrade) =>
    (resource && tracker.structure.operators.has(resource) ? 2 : 0) +
    Number(actual.evidence.some(({ state }) => state === "failed"));
  const [telling] = inside.sort((a, b) => weight(b) - weight(a));
  if (telling) return telling;
  const { startedAt: since } = sync;
  const clause = SYNC_CLAUSES[sync.phase];
  if (!clause || since === undefined || sync.isPartial || !existedBefore(unit.ref, since, tracker)) return undefined;
  return { since, actual: actually(unit.ref, sync.phase === "failed" ? "failed" : "progressing", clause, { since }) };
};

/** The unfinished upgrade of a resource, or of anything in the unit that it defines. */
export function upgradeOf(resource: Resource, tracker: Tracker): Upgrade | undefined {
  const sync = tracker.read(syncOf, resource.unit);
  const { child } = resource;
  if (!child) return upgradeOfObject(resource, tracker.read(observeResource, resource).actual, sync, tracker);
  const own = tracker.read(syncOf, child);
  const { startedAt: since } = sync;
  const upgrade = tracker.read(upgradeOfUnit, child);
  if (upgrade || since === undefined || !own.isBehind || !sync.results.get(resource)?.changed) return upgrade;
  const isUnstarted = own.startedAt !== undefined && own.startedAt < since - CLOCK_SLACK_MS;
  return isUnstarted ? { since, actual: actually(child.ref, "progressing", "has not synced its new spec") } : undefined;
}
