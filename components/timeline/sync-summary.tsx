import type { SyncRecord } from "@/lib/features/history/model";
import { gaveUp, syncMark } from "@/lib/features/history/outcome";
import { countOf } from "@/lib/model/message";
import { timeText } from "@/lib/model/names";
import { markOf } from "@/lib/view/marks";
import { StateIcon } from "@/components/marks/state-mark";
import type { Replaying } from "./use-replay";

const MOST_SENTENCES = 3;

function plainSentence({ sync, chart }: Replaying): string {
  if (!sync) return "No sync of this unit has been seen. Drag to see it at any recorded moment.";
  const slowest = chart.rows.find(({ isSlowest }) => isSlowest);
  const order = sync.joinedLate || chart.gaps.length > 0 ? "No wave was seen to run ahead." : "No wave ran ahead.";
  const time =
    slowest && ` ${slowest.label} ${sync.to === undefined ? "is taking" : "took"} the longest: ${slowest.took}.`;
  return `${order}${time ?? ""}`;
}

/** What sets this sync apart, as sentences that each end with a space. */
function prefaceOf(sync: SyncRecord): string {
  const attempts = sync.attempts.at(-1)?.number ?? 1;
  const end = sync.gaveUpAt !== undefined && sync.gaveUpAt > sync.from ? ` at ${timeText(sync.gaveUpAt)}` : "";
  return [
    sync.isFormer && "This sync is of a deleted unit that had the same name. ",
    sync.isPartial && "This sync applied only some resources, as a self-heal does. ",
    gaveUp(sync) && `The sync gave up${end}, after ${countOf(attempts, "attempt")}. `,
    sync.wasDeleted && "The unit was deleted before the sync was over. ",
  ]
    .filter(Boolean)
    .join("");
}

/** What the chart shows, in words. */
export function SyncSummary({ replay, most = MOST_SENTENCES }: { replay: Replaying; most?: number }) {
  const { sync, chart } = replay;
  const mark = sync ? syncMark(sync) : markOf("idle", "no sync");
  const told = chart.overlaps.slice(0, most).map(({ sentence }) => sentence);
  const more = chart.overlaps.length - told.length;
  const calm = sync?.overlaps.length ? "No wave was ahead of its operator in this attempt." : plainSentence(replay);
  return (
    <p className="flex min-w-0 gap-2">
      <StateIcon mark={mark} className="mt-[0.25em]" />
      <span className="min-w-0 wrap-anywhere">
        {sync && prefaceOf(sync)}
        {told.join(" ") || calm}
        {more > 0 && ` And ${more} more.`}
      </span>
    </p>
  );
}
