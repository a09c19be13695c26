import { ticksOf } from "@/lib/features/history/axis";
import type { Chart } from "@/lib/features/history/chart";
import { clockText } from "@/lib/features/history/words";
import { GAP_PATTERN, leftOf, shareOf, spanOf } from "./chart-marks";

/** As many ticks as each width of the chart has room to label. */
const TICKS = [
  { count: 3, className: "@2xl:hidden" },
  { count: 6, className: "hidden @2xl:block @6xl:hidden" },
  { count: 10, className: "hidden @6xl:block" },
];
/** The share of the plot that a label above it needs. */
const LABEL_SHARE = 0.12;
/** A label lies over the lines and the cursor, so that none strikes it through. */
const LABEL = "pointer-events-none z-10 rounded-sm bg-surface px-1 whitespace-nowrap";

/** Retries, and the end of a sync that gave up. One that is too close to the next gets a line, but no label. */
function eventsOf(chart: Chart) {
  const { attempts, gaveUpAt: end = NaN } = chart;
  const events = attempts.map(({ at, number }) => ({ at, label: `try ${number}`, isEnd: false }));
  if (end >= chart.from && end <= chart.to) events.push({ at: end, label: "gave up", isEnd: true });
  let taken = Infinity;
  return events.toReversed().map((event) => {
    const hasRoom = taken - shareOf(chart, event.at) >= LABEL_SHARE;
    if (hasRoom) taken = shareOf(chart, event.at);
    return { ...event, hasRoom };
  });
}

const rowTop = (row: number) => `calc(${row} * var(--row))`;

/** What lies behind the bars: the axis, retries, gaps and overlaps. */
export function ChartBackdrop({ chart }: { chart: Chart }) {
  return (
    <div aria-hidden className="absolute top-(--head) right-(--right) bottom-5 left-(--left) text-2xs text-muted">
      {TICKS.flatMap(({ count, className }) =>
        ticksOf(chart, count).map((tick) => (
          <span
            key={`${count} ${tick}`}
            style={{ left: leftOf(chart, tick) }}
            className={`absolute inset-y-0 border-l border-line ${className}`}
          >
            <span data-tick className="absolute top-full mt-1 -translate-x-1/2 whitespace-nowrap tabular-nums">
              {clockText(chart, tick)}
            </span>
          </span>
        )),
      )}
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
      {eventsOf(chart).map(({ at, label, isEnd, hasRoom }) => (
        <span
          key={label}
          data-tone={isEnd ? "bad" : undefined}
          style={{ left: leftOf(chart, at) }}
          className={`absolute inset-y-0 border-l ${isEnd ? "border-tone font-semibold text-tone" : "border-dashed border-edge/70"}`}
        >
          {hasRoom && (
            <span
              style={{ translate: `${-shareOf(chart, at) * 100}%` }}
              className={`absolute bottom-full ${LABEL} ${isEnd ? "" : "@max-2xl:hidden"}`}
            >
              {label}
            </span>
          )}
        </span>
      ))}
      {chart.gaps.map((gap) => (
        <span
          key={gap.from}
          data-gap
          style={spanOf(chart, gap)}
          className={`absolute inset-y-0 min-w-1 rounded-sm ${GAP_PATTERN}`}
        />
      ))}
    </div>
  );
}

/** How early each wave was, written on its bar where there is room. */
export function ChartLeads({ chart }: { chart: Chart }) {
  const told = chart.overlaps.filter(({ lead, rows }, index, all) => {
    return lead && all.findIndex((other) => other.rows[1] === rows[1]) === index;
  });
  return (
    <div aria-hidden className="pointer-events-none absolute top-(--head) right-(--right) left-(--left) z-10">
      {told.map(({ id, lead, rows, ...period }) => (
        <span
          key={id}
          data-tone="bad"
          style={{ ...spanOf(chart, period), top: rowTop(rows[1] + 0.5) }}
          className="@container/lead absolute flex h-0 items-center justify-center text-2xs leading-none font-semibold whitespace-nowrap text-tone"
        >
          <span className={`hidden border border-tone py-0.5 @[10rem]/lead:block ${LABEL}`}>{lead}</span>
        </span>
      ))}
    </div>
  );
}
