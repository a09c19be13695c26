import type { LeakingGate } from "./views";
import { groupBy } from "@/lib/base/collections";
import { refKey } from "@/lib/model/ref";
import { waveLength } from "./lengths";
import type { Period, SyncRecord } from "./model";
import { ranAheadAt } from "./outcome";

export interface WaveTime {
  id: string;
  label: string;
  medianMs: number;
  longestMs: number;
  /** In how many syncs it was seen from its apply to its readiness. */
  syncs: number;
}

/** Which wave takes the time, slowest first. One that never took a second is left out. */
export function waveTimes(syncs: readonly SyncRecord[], gaps: readonly Period[], now: number): WaveTime[] {
  const measured = syncs
    .filter(({ isPartial, isFormer }) => !isPartial && !isFormer)
    .flatMap((sync) =>
      sync.waves.flatMap((wave) => {
        const length = waveLength(wave, sync, gaps, now);
        return length && !length.isPartial ? { id: wave.id, label: wave.label, ms: length.ms } : [];
      }),
    );
  return [...groupBy(measured, ({ id }) => id).values()]
    .map((group) => {
      const times = group.map(({ ms }) => ms).sort((a, b) => a - b);
      const middle = (times.length - 1) / 2;
      const medianMs = ((times[Math.floor(middle)] ?? 0) + (times[Math.ceil(middle)] ?? 0)) / 2;
      return { id: group[0].id, label: group[0].label, medianMs, longestMs: times.at(-1) ?? 0, syncs: times.length };
    })
    .filter(({ longestMs }) => longestMs >= 1000)
    .sort((a, b) => b.medianMs - a.medianMs);
}

/** Which gates leak most often. `totals` counts each unit's recorded syncs. */
export function leakingGates(syncs: readonly SyncRecord[], totals: ReadonlyMap<string, number>): LeakingGate[] {
  const leaks = syncs.flatMap((sync) => sync.overlaps.map((overlap) => ({ sync, overlap })));
  const byGate = groupBy(
    leaks,
    ({ sync, overlap: { gate, cause } }) => `${sync.unit} ${gate ?? (cause && refKey(cause))}`,
  );
  return [...byGate.values()]
    .map((group) => {
      const { sync, overlap } = group.reduce((a, b) => (b.overlap.from > a.overlap.from ? b : a));
      const count = new Set(group.map((leak) => leak.sync)).size;
      return {
        unit: sync.unit,
        after: sync.waves.find(({ id }) => id === overlap.gate)?.label,
        cause: overlap.cause,
        leaks: count,
        syncs: Math.max(count, totals.get(sync.unit) ?? 0),
        lastAt: ranAheadAt(overlap, sync),
      };
    })
    .sort((a, b) => b.leaks - a.leaks || b.lastAt - a.lastAt);
}
