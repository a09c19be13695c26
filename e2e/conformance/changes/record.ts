import type { Recording } from "../record";
import { digestOf } from "./files";
import { forecastOf } from "./forecast";
import { generateMerge } from "./generate";
import { runMerges } from "./run-merges";
import { readMergeTraces, type MergeTrace } from "./trace";

export const SEEDS = 60;
/** The analysis is corrected by the runs of earlier seeds only. */
const FIRST_HELD_BACK = 46;

/** A held-back seed is forecast before it runs. If it has run before, its first forecast stands. */
export async function recordMerges(recording: Recording, seeds: readonly number[]): Promise<MergeTrace[]> {
  const { controller, driver, folder, renderer, batchSize } = recording;
  const earlier = readMergeTraces(controller);
  const traces: MergeTrace[] = [];
  for (let start = 0; start < seeds.length; start += batchSize) {
    const batch = [];
    for (const seed of seeds.slice(start, start + batchSize)) {
      const merge = generateMerge(controller, seed);
      const digest = digestOf(merge);
      const first = earlier.find((trace) => trace.seed === seed && trace.digest === digest)?.sealed;
      const sealed = seed < FIRST_HELD_BACK ? undefined : (first ?? (await forecastOf(merge, folder, renderer)));
      batch.push({ merge, seed, digest, sealed });
    }
    const merges = batch.map(({ merge }) => merge);
    console.log(`Running ${merges.map(({ id }) => id).join(" ")}`);
    const outcomes = await runMerges(driver, merges, folder);
    for (const { merge, ...head } of batch) {
      const outcome = outcomes.get(merge.id);
      if (outcome) traces.push({ ...head, ...outcome });
    }
  }
  return traces;
}
