import { timeText } from "@/lib/model/names";
import { durationText } from "@/lib/model/message";
import { useNow } from "@/components/data/clock";
import { TextTooltip, Tooltip } from "@/components/widgets/tooltip";

function Elapsed({ since }: { since: number }) {
  return durationText(useNow() - since);
}

/** An age such as "6 min", which counts on by itself. Set `inControl` inside a link or a button. */
export function Age({ since, inControl }: { since: number; inControl?: boolean }) {
  const TimeTooltip = inControl ? Tooltip : TextTooltip;
  return (
    <TimeTooltip text={timeText(since)}>
      <time dateTime={new Date(since).toISOString()} className="whitespace-nowrap tabular-nums">
        <Elapsed since={since} />
      </time>
    </TimeTooltip>
  );
}
