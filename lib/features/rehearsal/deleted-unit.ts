import { groupBy } from "@/lib/base/collections";
import type { Headline, WaveState } from "@/lib/model/report";
import { describeRef } from "@/lib/model/ref";
import { waveId, type Unit } from "@/lib/model/unit";
import { textOf } from "@/lib/view/to-text";
import type { SyncRecord, WaveRecord } from "../history/model";
import { NEVER } from "./clock";
import type { Deletion } from "./deletions";
import { ORIGIN } from "./frames/frames";

const stamp = (at: number) => (at === NEVER ? undefined : ORIGIN + at);

/** A unit's own deletions as waves on a timeline. */
export function deletionWaves(deletions: readonly Deletion[]): WaveRecord[] {
  const own = deletions.filter(({ removal }) => removal.triggers[0].sweep.by !== "holder");
  const waves = [...groupBy(own, ({ removal }) => waveId(removal.triggers[0].place)).values()];
  return waves
    .sort(([a], [b]) => a.removal.triggers[0].place.step - b.removal.triggers[0].place.step)
    .map((wave) => {
      const { place } = wave[0].removal.triggers[0];
      const at = wave.reduce((first, one) => Math.min(first, one.at), NEVER);
      const goneAt = wave.reduce((last, one) => Math.max(last, one.goneAt), 0);
      const states: [number, WaveState][] = [
        [at, wave.some(({ hangsBy }) => hangsBy) ? "failed" : "waiting"],
        [goneAt, "done"],
      ];
      return {
        id: `Delete ${waveId(place)}`,
        label: place.phase === "Sync" ? `Prune in ${place.label.toLowerCase()}` : place.label,
        appliedAt: stamp(at),
        passedAt: stamp(goneAt),
        readyAt: stamp(goneAt),
        states: states.flatMap(([from, state]) => (from === NEVER ? [] : { at: ORIGIN + from, state })),
      };
    });
}

export function deletionRecordOf({ id }: Unit, own: Deletion, deletions: readonly Deletion[], end: number): SyncRecord {
  const phase = own.goneAt !== NEVER ? "succeeded" : own.at !== NEVER ? "running" : "never";
  const attempts = own.at === NEVER ? [] : [{ at: ORIGIN + own.at, number: 1 }];
  return { unit: id, phase, from: ORIGIN, to: ORIGIN + end, attempts, waves: deletionWaves(deletions), overlaps: [] };
}

/** The analysis takes what Git wants and the cluster lacks for a fault, so a unit that is meant to go is told apart. */
export function deletionHeadline(
  { ref }: Unit,
  own: Deletion,
  deletions: readonly Deletion[],
  at: number,
): Headline<string> {
  const name = describeRef(ref);
  if (at < own.at) return { tone: "ok", title: `${name} is not being deleted yet.` };
  const hang = [own, ...deletions].find((one) => one.hangsBy && one.at <= at)?.hangsBy;
  if (hang) return { tone: "error", title: `The deletion of ${name} hangs.`, detail: textOf(hang.message) };
  const gone = deletions.filter(({ goneAt }) => goneAt <= at).length;
  const detail = `Gone: ${gone} of the ${deletions.length} objects that go with it.`;
  return own.goneAt <= at
    ? { tone: "ok", title: `${name} is gone.`, detail }
    : { tone: "note", title: `${name} is being deleted.`, detail };
}
