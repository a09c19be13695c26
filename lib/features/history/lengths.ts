import type { Period, SyncRecord, WaveRecord } from "./model";
import { gapBefore } from "./periods";

export interface Length {
  ms: number;
  /** Its start or its end was not seen, so it was at least this long. */
  isPartial: boolean;
}

/** What Wavegate first saw at this time had happened at some time before. */
export function wasUnseen(time: number, sync: SyncRecord, gaps: readonly Period[]): boolean {
  return (sync.joinedLate && time === sync.from) || gapBefore(time, gaps) !== undefined;
}

export function lengthOf(
  from: number,
  to: number | undefined,
  sync: SyncRecord,
  gaps: readonly Period[],
  now: number,
): Length {
  const end = to ?? sync.to ?? now;
  const unseenEnd = gapBefore(end, gaps);
  const isPartial = wasUnseen(from, sync, gaps) || unseenEnd !== undefined || to === undefined;
  return { ms: Math.max(0, (unseenEnd?.from ?? end) - from), isPartial };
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
