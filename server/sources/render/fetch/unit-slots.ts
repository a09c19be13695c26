import pLimit, { type LimitFunction } from "p-limit";
import { memoize } from "@/lib/base/collections";

/** This limit bounds the copies of input that wait for a program. */
const UNITS_AT_ONCE = 24;
const UNITS_OF_ONE_TENANT = 4;
const MOST_WITH_WAITING = 256;
const PATIENCE_MS = 100;

/** How many units render at once. One that waits for a host makes room for another. */
export class UnitSlots {
  readonly #all = pLimit(UNITS_AT_ONCE);
  readonly #ofShare = memoize<string, LimitFunction>(() => pLimit(UNITS_OF_ONE_TENANT));
  #waiting = 0;

  run<T>(share: string | undefined, render: () => Promise<T>): Promise<T> {
    return share === undefined ? this.#all(render) : this.#ofShare(share)(() => this.#all(render));
  }

  #count(change: number): void {
    this.#waiting += change;
    this.#all.concurrency = Math.min(UNITS_AT_ONCE + this.#waiting, MOST_WITH_WAITING);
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
