import type { ControllerName } from "@/lib/model/unit";
import { readLines, writeLines } from "../trace";
import type { Forecast } from "./forecast";

/** What became of the objects that were there before, once the estate had come to a stop. */
export interface Outcome {
  kept: string[];
  /** One that was made anew counts, and so does one that hangs. */
  deleted: string[];
  /** These are deleted, and wait for a finalizer. */
  hanging: string[];
  /** These units have not ended their sync with success. */
  unfinished: string[];
}

export interface MergeTrace extends Outcome {
  seed: number;
  digest: string;
  /** For a seed that was held back: what Wavegate said before its first run. */
  sealed?: Forecast;
}

export const readMergeTraces = (controller: ControllerName) => readLines<MergeTrace>(`${controller}-changes`);

export function writeMergeTraces(controller: ControllerName, traces: readonly MergeTrace[]): void {
  writeLines(`${controller}-changes`, traces);
}
