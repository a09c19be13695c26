import { syncMark } from "@/lib/features/history/outcome";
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
  return `${sync.phase === "failed" ? "The sync gave up. " : ""}${order}${time ?? ""}`;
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
        {told.join(" ") || calm}
        {more > 0 && ` And ${more} more.`}
      </span>
    </p>
  );
}
