import { markOf, type Mark } from "@/lib/view/marks";
import type { Overlap, SyncRecord } from "./model";

/** How a sync went, or is going. */
export function syncMark({ overlaps, waves, phase, to }: SyncRecord): Mark {
  const [overlap] = overlaps;
  if (overlap) {
    const label = waves.find(({ id }) => id === overlap.wave)?.label ?? "A wave";
    return markOf(to === undefined ? "bad" : "warn", `${label} ran ahead`);
  }
  if (phase === "failed") return markOf("bad", "gave up", "cross");
  if (to === undefined) return markOf("busy", phase === "retrying" ? "retrying" : "under way");
  if (waves.every(({ readyAt }) => readyAt !== undefined)) return markOf("ok", "ready");
  return phase === "succeeded" ? markOf("unknown", "not seen to be ready") : markOf("idle", "replaced");
}

/** The first moment that shows an overlap. Its wave may have been applied before anything proved it early. */
export function ranAheadAt({ wave, from }: Overlap, { waves }: SyncRecord): number {
  const { states = [] } = waves.find(({ id }) => id === wave) ?? {};
  return states.find(({ at, state }) => at >= from && state === "ran-ahead")?.at ?? from;
}

/** The moment that tells most about a sync: when a wave ran ahead, or else its last change. */
export function tellingMoment(sync: SyncRecord): number {
  const [overlap] = sync.overlaps;
  return overlap
    ? ranAheadAt(overlap, sync)
    : Math.max(sync.from, ...sync.waves.map(({ states }) => states.at(-1)?.at ?? 0));
}
