import { setTimeout as sleep } from "node:timers/promises";
import type { Steps } from "@/lib/base/steps";

const SLICE_MS = 20;

/** Works in short slices, and leaves the event loop as much time between them as each took. */
export async function takeSteps<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  for (let sliceFrom = performance.now(); ;) {
    const { done, value } = steps.next();
    if (done) return value;
    const took = performance.now() - sliceFrom;
    if (took < SLICE_MS) continue;
    await sleep(took, undefined, { signal });
    sliceFrom = performance.now();
  }
}
