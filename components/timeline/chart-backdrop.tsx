import { ticksOf } from "@/lib/features/history/axis";
import type { Chart } from "@/lib/features/history/chart";
import { offsetText } from "@/lib/features/history/words";
import { GAP_PATTERN, leftOf, spanOf } from "./chart-marks";

const MOST_TICKS = 8;
/** More retries than this get a line, but no number. */
const MOST_NUMBERED = 8;

const rowTop = (row: number) => `calc(${row} * var(--row))`;

/** What lies behind the bars: the axis, retries, gaps and overlaps. */
export function ChartBackdrop({ chart }: { chart: Chart }) {
  return (
    <div aria-hidden className="absolute top-(--head) right-(--right) bottom-5 left-(--left) text-2xs text-muted">
      {ticksOf(chart, MOST_TICKS).map((tick, index) => (
        <span key={tick} style={{ left: leftOf(chart, tick) }} className="absolute inset-y-0 border-l border-line">
          <span className={`absolute top-full mt-1 -translate-x-1/2 tabular-nums ${index % 2 ? "@max-xl:hidden" : ""}`}>
            {offsetText(tick - chart.origin)}
          </span>
        </span>
      ))}
      {chart.overlaps.map(({ id, rows, ...period }) => (
        <span
          key={id}
          data-tone="bad"
          style={{
            ...spanOf(chart, period),
            top: rowTop(Math.min(...rows)),
            height: rowTop(Math.abs(rows[1] - rows[0]) + 1),
          }}
          className="absolute rounded-md bg-tone/10"
        />
      ))}
      {chart.attempts.map(({ at, number }) => (
        <span
          key={number}
          style={{ left: leftOf(chart, at) }}
          className="absolute -top-1 bottom-0 border-l border-dashed border-edge/70"
        >
          {chart.attempts.length <= MOST_NUMBERED && (
            <span className="absolute bottom-full -translate-x-1/2 whitespace-nowrap @max-xl:hidden">try {number}</span>
          )}
        </span>
      ))}
      {chart.gaps.map((gap) => (
        <span
          key={gap.from}
          data-gap
          style={spanOf(chart, gap)}
          className={`@container/gap absolute inset-y-0 grid min-w-1 place-items-center rounded-sm ${GAP_PATTERN}`}
        >
          <span className="hidden rounded bg-surface px-1.5 whitespace-nowrap @[5.5rem]/gap:block">not watching</span>
        </span>
      ))}
    </div>
  );
}

/** How early each wave was, written over the overlap where there is room. */
export function ChartLeads({ chart }: { chart: Chart }) {
  const told = chart.overlaps.filter(({ lead, rows }, index, all) => {
    return lead && all.findIndex((other) => other.rows[1] === rows[1]) === index;
  });
  return (
    <div aria-hidden className="absolute top-(--head) right-(--right) left-(--left)">
      {told.map(({ id, lead, rows, ...period }) => (
        <span
          key={id}
          data-tone="bad"
          style={{ ...spanOf(chart, period), top: rowTop(rows[1]) }}
          className="@container/lead absolute flex h-0 items-center gap-1.5 text-2xs leading-none font-semibold whitespace-nowrap text-tone"
        >
          <span className="flex-1 border-t border-tone/60" />
          <span className="hidden @[8rem]/lead:block">{lead}</span>
          <span className="flex-1 border-t border-tone/60" />
        </span>
      ))}
    </div>
  );
}
