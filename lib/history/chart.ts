import { durationText } from "../model/message";
import type { WaveState } from "../model/report";
import type { Overlap, Period, SyncRecord, WaveRecord } from "./model";
import { clipped, gapBefore, gapsIn } from "./periods";

export interface ChartRow extends Pick<WaveRecord, "id" | "label" | "appliedAt" | "passedAt" | "readyAt"> {
  bars: (Period & { state: WaveState })[];
  /** "12 s", or "over 12 s" when its start or end was not seen. */
  took?: string;
  /** It takes most of the sync's time. */
  isSlowest: boolean;
}

/** All that the chart draws, as plain data. */
export interface Chart extends Period {
  rows: ChartRow[];
  overlaps: (Period & { id: string; sentence: string })[];
  /** Where each retry began. */
  attempts: SyncRecord["attempts"];
  gaps: Period[];
}

interface Length {
  ms: number;
  /** Its start or its end was not seen, so it was at least this long. */
  isPartial: boolean;
}

const SHORTEST_MS = 10_000;
const MARGIN = 0.03;

function lengthOf(
  from: number,
  to: number | undefined,
  sync: SyncRecord,
  gaps: readonly Period[],
  now: number,
): Length {
  const end = to ?? sync.to ?? now;
  const unseenEnd = gapBefore(end, gaps);
  const unseenStart = (sync.joinedLate && from === sync.from) || gapBefore(from, gaps) !== undefined;
  return {
    ms: Math.max(0, (unseenEnd?.from ?? end) - from),
    isPartial: unseenStart || !!unseenEnd || to === undefined,
  };
}

/** From its apply until it was really ready. A wave that ran ahead is not charged with the wait for its operator. */
export function waveLength(
  wave: WaveRecord,
  sync: SyncRecord,
  gaps: readonly Period[],
  now: number,
): Length | undefined {
  if (wave.appliedAt === undefined) return undefined;
  const waits = sync.overlaps.filter((overlap) => overlap.wave === wave.id).map(({ to }) => to ?? now);
  return lengthOf(Math.max(wave.appliedAt, ...waits), wave.readyAt, sync, gaps, now);
}

/** "Wave 1 started 48 s before cert-manager was ready." */
export function overlapSentence(overlap: Overlap, sync: SyncRecord, gaps: readonly Period[], now: number): string {
  const wave = sync.waves.find(({ id }) => id === overlap.wave)?.label ?? "A wave";
  const cause = overlap.cause?.name ?? "an operator outside your access";
  const { ms, isPartial } = lengthOf(overlap.from, overlap.to ?? now, sync, gaps, now);
  const time = `${isPartial ? "at least " : ""}${durationText(ms)}`;
  if (overlap.to === undefined) return `${wave} started ${time} ago, and ${cause} is still not ready.`;
  if (ms < 500) return `${wave} started before ${cause} was ready.`;
  if (overlap.becameReady) return `${wave} started ${time} before ${cause} was ready.`;
  return `${wave} ran for ${time} while ${cause} was not ready.`;
}

function barsOf({ states }: WaveRecord, end: number): ChartRow["bars"] {
  return states
    .map(({ at, state }, index) => ({ state, from: at, to: states[index + 1]?.at ?? end }))
    .filter(({ state }) => state !== "not-started" && state !== "planned");
}

/** The period of one attempt, or of the whole sync with a little room to see how it ended. */
function periodOf(sync: SyncRecord, now: number, attempt: number | undefined): Period {
  const end = sync.to ?? now;
  const index = sync.attempts.findIndex(({ number }) => number === attempt);
  const chosen = sync.attempts[index];
  if (chosen) return { from: chosen.at, to: Math.max(sync.attempts[index + 1]?.at ?? end, chosen.at + 1000) };
  // The part of it that came before Wavegate shows as a gap, cut short so that it does not crowd out the rest.
  const unseen = sync.joinedLate ? Math.max(0, sync.from - (sync.startedAt ?? sync.from)) : 0;
  const length = Math.max(end - sync.from, SHORTEST_MS);
  return { from: sync.from - Math.min(unseen, length / 4), to: sync.from + length * (sync.to ? 1 + MARGIN : 1) };
}

export interface ChartOptions {
  now: number;
  /** When nobody was watching. */
  gaps?: readonly Period[];
  /** Show only this attempt. */
  attempt?: number;
}

export function chartOf(sync: SyncRecord, { now, gaps = [], attempt }: ChartOptions): Chart {
  const period = periodOf(sync, now, attempt);
  const end = sync.to === undefined ? now : Math.min(now, period.to);
  const lengths = sync.waves.map((wave) => waveLength(wave, sync, gaps, now));
  const longest = Math.max(1000, ...lengths.map((length) => length?.ms ?? 0));
  const rows = sync.waves.map((wave, index): ChartRow => {
    const { id, label, appliedAt, passedAt, readyAt } = wave;
    const length = lengths[index];
    const isKnown = length && (!length.isPartial || length.ms >= 1000);
    const bars = barsOf(wave, end).flatMap((bar) => gapsIn(bar, gaps).map((seen) => ({ ...seen, state: bar.state })));
    return {
      ...{ id, label, appliedAt, passedAt, readyAt },
      bars: clipped(bars, period),
      took: isKnown ? `${length.isPartial ? "over " : ""}${durationText(length.ms)}` : undefined,
      isSlowest: sync.waves.length > 1 && length?.ms === longest,
    };
  });
  const overlaps = sync.overlaps.map((overlap) => ({
    id: overlap.id,
    from: Math.max(overlap.from, period.from),
    to: Math.min(overlap.to ?? now, period.to),
    sentence: overlapSentence(overlap, sync, gaps, now),
  }));
  return {
    ...period,
    rows,
    overlaps: overlaps.filter(({ from, to }) => to >= from),
    attempts: sync.attempts.slice(1).filter(({ at }) => at > period.from && at < period.to),
    gaps: clipped(gaps, period),
  };
}

/** For a unit with no sync to show: only the time, to move through. */
export function emptyChart(period: Period, gaps: readonly Period[]): Chart {
  return { ...period, rows: [], overlaps: [], attempts: [], gaps: clipped(gaps, period) };
}
