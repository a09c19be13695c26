import type { Chart } from "@/lib/features/history/chart";
import { offsetText } from "@/lib/features/history/words";
import { ChartBackdrop, ChartLeads } from "./chart-backdrop";
import { ChartCursor } from "./chart-cursor";
import { ChartRows } from "./chart-rows";

interface SyncChartProps {
  chart: Chart;
  label: string;
  /** Where the cursor stands. Default: at the end. */
  at?: number;
  /** Without it, there is no cursor. */
  onSeek?: (at: number) => void;
  /** Words the cursor. Default: the time since the chart's origin. */
  timeText?: (at: number) => string;
  compact?: boolean;
}

const MOST_ROOMY_ROWS = 5;

/** The backdrop, the table and the cursor lie over each other, and share these measures. */
const MEASURES =
  "[--head:1.5rem] [--left:4.5rem] [--took:4.75rem] [--right:var(--took)] @xl:[--left:8rem] @xl:[--took:6.5rem] @4xl:[--left:10rem] @4xl:[--right:calc(var(--took)+14.25rem)]";

/** When each wave of one sync, real or simulated, was applied, passed and really ready. */
export function SyncChart({ chart, label, at = chart.to, onSeek, timeText, compact = false }: SyncChartProps) {
  const isRoomy = !compact && chart.rows.length <= MOST_ROOMY_ROWS;
  return (
    <div
      // The cursor takes the focus where there is one.
      tabIndex={onSeek ? undefined : 0}
      className={`@container overflow-x-hidden overflow-y-auto ${compact ? "max-h-44" : "max-h-80"}`}
    >
      <div className={`relative min-h-18 pb-5 ${MEASURES} ${isRoomy ? "[--row:1.875rem]" : "[--row:1.3125rem]"}`}>
        <ChartBackdrop chart={chart} />
        <ChartRows chart={chart} label={label} />
        {isRoomy && <ChartLeads chart={chart} />}
        {onSeek && (
          <ChartCursor
            chart={chart}
            label={label}
            at={at}
            text={timeText?.(at) ?? offsetText(at - chart.origin)}
            onSeek={onSeek}
          />
        )}
      </div>
    </div>
  );
}
