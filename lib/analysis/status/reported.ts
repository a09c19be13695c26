import type { ReportedStatus } from "@/lib/model/health";
import { timeAt } from "@/lib/model/kube";
import type { SyncState, Unit } from "@/lib/model/unit";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { PATIENCE } from "@/lib/kube/readiness/subject";
import { byContent, type Tracker } from "./cells";
import { syncOf } from "./observation";

export interface Reported extends ReportedStatus {
  /** Why the controller's word does not count against the unit, as a sentence. */
  excuse?: string;
}

export const isAtWork = ({ phase }: SyncState) => phase === "running" || phase === "retrying";

/** Whether the controller calls the unit unwell, and nothing excuses that. */
export const isUnwell = (reported: Reported | undefined) =>
  (reported?.means === "failed" || reported?.means === "missing") && !reported.excuse;

/** A unit that has never synced may only be waiting for its step in the rollout of the unit above it. */
export function awaitsItsTurn(unit: Unit, tracker: Tracker): boolean {
  if (!unit.self || tracker.read(syncOf, unit).phase !== "never") return false;
  const above = tracker.read(syncOf, unit.self.unit);
  return above.phase === "running" && !above.results.has(unit.self);
}

function excuseOf(unit: Unit, { means, since }: ReportedStatus, tracker: Tracker): string | undefined {
  const sync = tracker.read(syncOf, unit);
  const { live } = tracker;
  const isFresh = (start: number | undefined) => start !== undefined && !live.hasLasted(start, PATIENCE.retry);
  if (means === "failed")
    return (isAtWork(sync) || sync.phase === "blocked") && isFresh(since ?? sync.startedAt)
      ? "The failure is less than a minute old, and the controller is still trying."
      : undefined;
  if (means !== "missing") return undefined;
  if (isAtWork(sync)) return "A sync is creating what is missing.";
  if (awaitsItsTurn(unit, tracker)) return "It waits for its turn in a rollout.";
  return isFresh(since ?? sync.finishedAt ?? timeAt(live.get(unit.ref), "metadata", "creationTimestamp"))
    ? "It has been missing for less than a minute."
    : undefined;
}

/** What the controller itself says of a unit. It is the floor under Wavegate's own verdict. */
export const reportedOf = byContent<Unit, Reported | undefined>((unit, tracker) => {
  const { live } = tracker;
  const object = live.get(unit.ref);
  const status = object && CONTROLLERS[unit.controller].reportedStatus(object, unit, tracker.read(syncOf, unit), live);
  if (!status) return undefined;
  const excuse = object.metadata.deletionTimestamp ? "It is being deleted." : excuseOf(unit, status, tracker);
  return excuse ? { ...status, excuse } : status;
});
