import type { Chart } from "./chart";

const SECONDS = [1, 2, 5, 10, 15, 30];
const STEPS_MS = [...SECONDS, ...SECONDS.map((n) => n * 60), ...[1, 2, 3, 6, 12, 24].map((n) => n * 3600)].map(
  (n) => n * 1000,
);
const DAY = 86_400_000;

/** The shortest round step of which at most `count` fit into the chart. */
export function stepOf({ from, to }: Chart, count: number): number {
  const least = (to - from) / count;
  return STEPS_MS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
}

/** Round times on the chart's clock. */
export function ticksOf(chart: Chart, count: number): number[] {
  const step = stepOf(chart, count);
  const zero = chart.clock === "utc" ? 0 : chart.origin;
  const first = Math.ceil(Math.max(0, chart.from - zero) / step);
  const last = Math.floor((chart.to - zero) / step);
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => zero + (first + index) * step);
}

/** The times at which the picture changes, oldest first. */
export function changesOf({ rows, attempts, gaveUpAt, from, to }: Chart): number[] {
  const times = rows.flatMap(({ bars, milestones }) => [
    ...bars.map((bar) => bar.from),
    ...Object.values(milestones).flatMap((milestone) => milestone?.at ?? []),
  ]);
  const all = new Set([...times, ...attempts.map(({ at }) => at), gaveUpAt ?? NaN]);
  return [...all].filter((time) => time >= from && time <= to).sort((a, b) => a - b);
}

/** The nearest change before or after `at`, or else that end of the chart. */
export function nextChange(chart: Chart, at: number, direction: -1 | 1): number {
  const changes = changesOf(chart);
  return direction > 0
    ? (changes.find((time) => time > at) ?? chart.to)
    : (changes.findLast((time) => time < at) ?? chart.from);
}
