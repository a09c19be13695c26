import { timeText } from "@/lib/model/names";
import { durationText } from "@/lib/model/message";
import { useNow } from "@/components/data/clock";

/** "6 min", counting on by itself. */
export function Age({ since }: { since: number }) {
  const now = useNow();
  return (
    <time dateTime={new Date(since).toISOString()} title={timeText(since)} className="whitespace-nowrap tabular-nums">
      {durationText(now - since)}
    </time>
  );
}
