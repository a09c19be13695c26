import type { WaveState } from "@/lib/model/report";
import { lengthOf, wasUnseen, waveLength } from "./lengths";
import type { Overlap, Period, SyncRecord, WaveRecord } from "./model";
import { clipped, gapsIn } from "./periods";
import { clockText, lengthText, type Clock } from "./words";

export const MILESTONES = ["applied", "passed", "ready"] as const;

export type Milestone = (typeof MILESTONES)[number];

export interface ChartRow extends Pick<WaveRecord, "id" | "label"> {
  bars: (Period & { state: WaveState })[];
  /** `text` is "0:48", or "by 0:48" when it happened unseen. */
  milestones: Partial<Record<Milestone, { at: number; text: string }>>;
  /** "12 s", or "over 12 s" when its start or end was not seen. */
  took?: string;
  /** It takes most of the sync's time. */
  isSlowest: boolean;
}

interface ChartOverlap extends Period {
  id: string;
  sentence: string;
  /** "48 s early", once that is known. */
  lead?: string;
  /** The indexes of the operator's row, and of the row that ran ahead. */
  rows: [number, number];
}

/** All that the chart draws, as plain data. */
export interface Chart extends Period {
  /** Where the sync began. */
  origin: number;
  /** The axis, the cursor and the table share it. */
  clock: Clock;
  rows: ChartRow[];
  overlaps: ChartOverlap[];
  /** Where each retry began. */
  attempts: SyncRecord["attempts"];
  gaveUpAt?: number;
  gaps: Period[];
}

export interface ChartOptions {
  now: number;
  /** When nobody was watching. */
  gaps?: readonly Period[];
  /** Show only this attempt. */
  attempt?: number;
  clock?: Clock;
}

const SHORTEST_MS = 10_000;
const MARGIN = 0.03;

const causeName = ({ cause }: Overlap) => cause?.name ?? "an operator outside your access";

/** "Wave 1 started 48 s before cert-manager was ready." */
function overlapWords(overlap: Overlap, sync: SyncRecord, gaps: readonly Period[], now: number) {
  const wave = sync.waves.find(({ id }) => id === overlap.wave)?.label ?? "A wave";
  const { ms, isPartial } = lengthOf(overlap.from, overlap.to ?? now, sync, gaps, now);
  const time = `${isPartial ? "at least " : ""}${lengthText(ms)}`;
  const ready = overlap.isUpgrade ? "ready at its new spec" : "ready";
  if (overlap.to === undefined)
    return { sentence: `${wave} started ${time} ago, and ${causeName(overlap)} is still not ${ready}.` };
  if (!overlap.becameReady || ms < 500)
    return { sentence: `${wave} started before ${causeName(overlap)} was ${ready}.` };
  return { sentence: `${wave} started ${time} before ${causeName(overlap)} was ${ready}.`, lead: `${time} early` };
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
  const room = sync.to === undefined ? 1 : 1 + MARGIN;
  return { from: sync.from - Math.min(unseen, length / 4), to: Math.round(sync.from + length * room) };
}

/** An operator in another unit has no wave here, so it gets a row of its own. */
function rowOfCause(overlap: Overlap): WaveRecord {
  const { id, from, to, becameReady } = overlap;
  const end: WaveRecord["states"] = to === undefined ? [] : [{ at: to, state: becameReady ? "done" : "unknown" }];
  const states: WaveRecord["states"] = [{ at: from, state: "passed-not-ready" }, ...end];
  return { id, label: causeName(overlap), readyAt: becameReady ? to : undefined, states };
}

export function chartOf(sync: SyncRecord, { now, gaps = [], attempt, clock = "elapsed" }: ChartOptions): Chart {
  const period = periodOf(sync, now, attempt);
  const end = sync.to === undefined ? now : period.to;
  const waves = [...sync.overlaps.filter(({ gate }) => gate === undefined).map(rowOfCause), ...sync.waves];
  const lengths = waves.map((wave) => waveLength(wave, sync, gaps, now));
  const longest = Math.max(1000, ...lengths.map((length) => length?.ms ?? 0));
  const milestone = (at: number | undefined) =>
    at === undefined
      ? undefined
      : {
          at,
          text: `${wasUnseen(at, sync, gaps) ? "by " : ""}${clockText({ ...period, clock, origin: sync.from }, at)}`,
        };

  const rows = waves.map(({ id, label, states, appliedAt, passedAt, readyAt }, index): ChartRow => {
    const length = lengths[index];
    const isKnown = length && (!length.isPartial || length.ms >= 1000);
    const bars = states
      .map(({ at, state }, place) => ({ state, from: at, to: states[place + 1]?.at ?? end }))
      .filter(({ state }) => state !== "not-started" && state !== "planned")
      .flatMap((bar) => gapsIn(bar, gaps).map((seen) => ({ ...seen, state: bar.state })));
    return {
      id,
      label,
      bars: clipped(bars, period),
      milestones: { applied: milestone(appliedAt), passed: milestone(passedAt), ready: milestone(readyAt) },
      took: isKnown ? `${length.isPartial ? "over " : ""}${lengthText(length.ms)}` : undefined,
      isSlowest: sync.waves.length > 1 && length?.ms === longest,
    };
  });
  const rowOf = (wave: string) =>
    Math.max(
      0,
      waves.findIndex(({ id }) => id === wave),
    );
  const overlaps = sync.overlaps.map((overlap): ChartOverlap => ({
    id: overlap.id,
    from: Math.max(overlap.from, period.from),
    to: Math.min(overlap.to ?? now, period.to),
    rows: [rowOf(overlap.gate ?? overlap.id), rowOf(overlap.wave)],
    ...overlapWords(overlap, sync, gaps, now),
  }));
  return {
    ...period,
    origin: sync.from,
    clock,
    gaveUpAt: sync.gaveUpAt,
    rows,
    overlaps: overlaps.filter(({ from, to }) => to >= from),
    attempts: sync.attempts.slice(1).filter(({ at }) => at > period.from && at < period.to),
    gaps: clipped(gaps, period),
  };
}

/** For a unit with no sync to show: only the time, to move through. */
export function emptyChart(period: Period, gaps: readonly Period[]): Chart {
  return {
    ...period,
    origin: period.from,
    clock: "utc",
    rows: [],
    overlaps: [],
    attempts: [],
    gaps: clipped(gaps, period),
  };
}
