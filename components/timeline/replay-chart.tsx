import { clockText } from "@/lib/features/history/words";
import { SyncChart } from "./sync-chart";
import type { Replaying } from "./use-replay";

/** The chart of a recorded sync, with the cursor on the moment that the page shows. */
export function ReplayChart({ replay, compact }: { replay: Replaying; compact?: boolean }) {
  const { chart, at, seek, sync, timeline } = replay;
  const isBeyond = (at ?? timeline.now) > chart.to;
  const words = `${at === undefined ? "now, " : ""}${clockText(chart, at ?? timeline.now)} UTC`;
  return (
    <SyncChart
      chart={chart}
      label={sync ? "Moment of the sync" : "Recorded moment"}
      at={at ?? timeline.now}
      onSeek={seek}
      timeText={() => (isBeyond ? `${words} →` : words)}
      compact={compact}
    />
  );
}
