import type { CSSProperties } from "react";
import type { Chart } from "@/lib/features/history/chart";
import { clockText } from "@/lib/features/history/words";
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
  /** Words the cursor. Default: its time on the chart's clock. */
  timeText?: (at: number) => string;
  compact?: boolean;
}

const MOST_ROOMY_ROWS = 5;

/** The backdrop, the table and the cursor lie over each other, and share these measures. */
const MEASURES =
  "[--head:2.125rem] [--took:4.25rem] [--right:var(--took)] @xl:[--took:6.75rem] @4xl:[--right:calc(var(--took)+15rem)]";
/** A longer label may take two lines in a narrow chart. */
const LONGEST_ON_ONE_LINE = 16;

/** When each wave of one sync, real or simulated, was applied, passed and really ready. */
export function SyncChart({ chart, label, at = chart.to, onSeek, timeText, compact = false }: SyncChartProps) {
  const longest = Math.max(0, ...chart.rows.map((row) => row.label.length));
  const isRoomy = (!compact && chart.rows.length <= MOST_ROOMY_ROWS) || longest > LONGEST_ON_ONE_LINE;
  const left = { "--left": `clamp(2rem, ${longest * 0.42 + 1.25}rem, 34cqw)` } as CSSProperties;
  return (
    <div
      // The cursor takes the focus where there is one.
      tabIndex={onSeek ? undefined : 0}
      className={`@container overflow-x-hidden overflow-y-auto ${compact ? "max-h-48" : "max-h-[max(11rem,26dvh)]"}`}
    >
      <div
        style={left}
        className={`relative isolate min-h-18 pb-5 ${MEASURES} ${isRoomy ? "[--row:1.625rem]" : "[--row:1.3125rem]"}`}
      >
        <ChartBackdrop chart={chart} />
        <ChartRows chart={chart} label={label} />
        {isRoomy && <ChartLeads chart={chart} />}
        {onSeek && (
          <ChartCursor
            chart={chart}
            label={label}
            at={at}
            text={timeText?.(at) ?? clockText(chart, at)}
            onSeek={onSeek}
          />
        )}
      </div>
    </div>
  );
}
