import type { Period } from "./model";

/** What `covered` leaves out of `whole`, oldest first. */
export function gapsIn(whole: Period, covered: readonly Period[]): Period[] {
  const gaps: Period[] = [];
  let reached = whole.from;
  for (const { from, to } of [...covered.toSorted((a, b) => a.from - b.from), { from: whole.to, to: whole.to }]) {
    if (Math.min(from, whole.to) > reached) gaps.push({ from: reached, to: Math.min(from, whole.to) });
    reached = Math.max(reached, to);
  }
  return gaps;
}

export function clipped<Item extends Period>(periods: readonly Item[], { from, to }: Period): Item[] {
  return periods
    .map((period) => ({ ...period, from: Math.max(period.from, from), to: Math.min(period.to, to) }))
    .filter((period) => period.to > period.from);
}

/** A change first seen at the end of a gap happened at some time within it. */
export function gapBefore(time: number, gaps: readonly Period[]): Period | undefined {
  return gaps.find(({ from, to }) => from < time && time <= to);
}

/** The nearest time from `first` to `last` that lies in no gap. */
export function outsideGaps(wanted: number, gaps: readonly Period[], first: number, last: number): number {
  const time = Math.min(Math.max(wanted, first), last);
  const gap = gapBefore(time, gaps);
  if (!gap) return time;
  const isStartNearer = time - gap.from < gap.to - time || gap.to > last;
  return isStartNearer && gap.from >= first ? gap.from : gap.to;
}
