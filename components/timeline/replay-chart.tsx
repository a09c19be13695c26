import { timeText } from "@/lib/model/names";
import { SyncChart } from "./sync-chart";
import type { Replaying } from "./use-replay";

/** The chart of a recorded sync, with the cursor on the moment that the page shows. */
export function ReplayChart({ replay, compact }: { replay: Replaying; compact?: boolean }) {
  const { chart, at, seek, sync, timeline } = replay;
  const isBeyond = (at ?? timeline.now) > chart.to;
  const withDate = chart.to - chart.from > 86_400_000;
  const words = at === undefined ? "now" : timeText(at).slice(withDate ? 0 : "2000-01-01 ".length);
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
