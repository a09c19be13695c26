import { getHeapStatistics, setFlagsFromString } from "node:v8";
import type { Engine } from "./engine";

/** Where memory is plentiful, V8 lets garbage reach three times the live heap. While reading, little is garbage. */
const GROWTH_PERCENT = { reading: 100, ready: 20 };

/** An old structure leaves holes all over the heap. V8 closes them only when told to favour size, which costs time. */
const MOST_UNUSED_BYTES = 64 * 2 ** 20;

/** Sets V8's collector to suit a process that runs for weeks. */
export function keepHeapSmall(engine: Pick<Engine, "subscribe">): void {
  let flags = "";
  function adjust(isComplete: boolean) {
    const heap = getHeapStatistics();
    const hasHoles = heap.total_heap_size - heap.used_heap_size > MOST_UNUSED_BYTES;
    const growth = GROWTH_PERCENT[isComplete ? "ready" : "reading"];
    const wanted = `--heap-growing-percent=${growth} --${hasHoles ? "" : "no-"}optimize-for-size`;
    if (wanted !== flags) setFlagsFromString((flags = wanted));
  }
  adjust(false);
  engine.subscribe(({ isComplete }) => adjust(isComplete));
}
