import { isSameData } from "@/lib/base/same-data";
import type { Story } from "@/lib/model/finding";
import { markOf, type Mark } from "@/lib/view/marks";
import type { Overlap, SyncRecord } from "./model";
import type { SyncsView } from "./views";

/** An older release recorded only the phase. */
export const gaveUp = ({ gaveUpAt, phase }: SyncRecord) => gaveUpAt !== undefined || phase === "failed";

function outcomeOf(sync: SyncRecord): Mark {
  const { overlaps, waves, phase, to } = sync;
  const [overlap] = overlaps;
  const early = overlap && `${waves.find(({ id }) => id === overlap.wave)?.label ?? "A wave"} started too early`;
  if (gaveUp(sync)) return markOf("bad", early ? `gave up, ${early}` : "gave up", "cross");
  if (early) return markOf(to === undefined ? "bad" : "warn", early);
  if (to === undefined) return markOf("busy", phase === "retrying" ? "retrying" : "under way");
  if (sync.wasDeleted) return markOf("idle", "deleted before it ended");
  if (waves.every(({ readyAt }) => readyAt !== undefined)) return markOf("ok", "ready");
  return phase === "succeeded" ? markOf("unknown", "not seen to be ready") : markOf("idle", "replaced");
}

/** How a sync went, or is going. */
export function syncMark(sync: SyncRecord): Mark {
  const mark = outcomeOf(sync);
  const sort = sync.isFormer ? "former unit: " : sync.isPartial ? "partial: " : "";
  return { ...mark, word: sort + mark.word };
}

/** The sync that speaks for a unit now. A partial one does only while it lasts, or if it went wrong. */
export function mainSyncOf(syncs: readonly SyncRecord[]): SyncRecord | undefined {
  const own = syncs.filter(({ isFormer }) => !isFormer);
  const isMain = (sync: SyncRecord, index: number) =>
    !sync.isPartial || (index === 0 && (sync.to === undefined || gaveUp(sync) || sync.overlaps.length > 0));
  return own.find(isMain) ?? own[0];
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

/** The moment at which a link shows a story: when its wave ran ahead if that is over, else the moment `shown`. */
export function momentOfStory(story: Story<string>, { syncs, earliest }: SyncsView, shown: number): number | undefined {
  if (story.when !== "now" || earliest === undefined) return undefined;
  const past = syncs.flatMap((sync) =>
    sync.overlaps
      .filter(
        ({ id, cause, from }) =>
          from <= shown && (story.findings.includes(id) || isSameData(cause, story.cause ?? null)),
      )
      .map((one) => ranAheadAt(one, sync)),
  );
  const moment = (story.severity === "note" ? past[0] : undefined) ?? shown;
  return moment >= earliest ? moment : undefined;
}
