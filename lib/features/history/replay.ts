import type { TimelineView } from "./views";
import { chartOf, emptyChart, type Chart } from "./chart";
import type { SyncRecord } from "./model";
import { mainSyncOf } from "./outcome";
import { outsideGaps } from "./periods";

export interface Replay {
  /** Absent when the unit had not been seen to sync. */
  sync?: SyncRecord;
  /** Set when the chart shows one attempt of it. */
  attempt?: number;
  chart: Chart;
  /** The recorded moment for a time on the chart; undefined is now. Absent once the chart's moments are forgotten. */
  momentAt?: (time: number) => number | undefined;
}

/** What to draw for the moment `at`, or for now. Undefined when nothing is recorded. */
export function replayOf(
  { now, earliest, syncs, gaps }: TimelineView,
  at?: number,
  wanted?: number,
): Replay | undefined {
  if (earliest === undefined) return undefined;
  const sync = at === undefined ? mainSyncOf(syncs) : (syncs.find(({ from }) => from <= at) ?? syncs.at(-1));
  const attempt = sync?.attempts.some(({ number }) => number === wanted) ? wanted : undefined;
  const whole = { from: earliest, to: Math.max(now, earliest + 1000) };
  const chart = sync ? chartOf(sync, { now, gaps, attempt, clock: "utc" }) : emptyChart(whole, gaps);
  // A drag stays within its sync, or the chart would change under the pointer.
  const first = Math.max(earliest, sync?.from ?? earliest);
  const last = ((sync && syncs[syncs.indexOf(sync) - 1]?.from) ?? Infinity) - 1;
  const momentAt = (time: number) => {
    const moment = outsideGaps(time, gaps, first, last);
    return moment >= now ? undefined : moment;
  };
  return { sync, attempt, chart, momentAt: Math.min(chart.to, last) >= earliest ? momentAt : undefined };
}
