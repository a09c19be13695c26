import pLimit from "p-limit";

/** This limit bounds the copies of input that wait for a program. */
const UNITS_AT_ONCE = 24;
const MOST_WITH_WAITING = 256;
const PATIENCE_MS = 100;

/** How many units render at once. One that waits for a host makes room for another. */
export class UnitSlots {
  readonly run = pLimit(UNITS_AT_ONCE);
  #waiting = 0;

  #count(change: number): void {
    this.#waiting += change;
    this.run.concurrency = Math.min(UNITS_AT_ONCE + this.#waiting, MOST_WITH_WAITING);
  }

  async waitFor<T>(answer: Promise<T>): Promise<T> {
    let isCounted = false;
    const timer = setTimeout(() => {
      isCounted = true;
      this.#count(1);
    }, PATIENCE_MS);
    try {
      return await answer;
    } finally {
      clearTimeout(timer);
      if (isCounted) this.#count(-1);
    }
  }
}
