import { LRUCache } from "lru-cache";

interface Store {
  get(key: string): { value: unknown } | undefined;
  set(key: string, entry: { value: unknown }): unknown;
  delete(key: string): unknown;
}

/** Makes each value once. A key starts with a word of its caller's own, which keeps the types apart. */
export class Memo {
  constructor(private readonly store: Store = new Map()) {}

  /** A promise that is rejected is forgotten, so the next call tries again. */
  get<T>(key: string, make: () => T): T {
    const known = this.store.get(key);
    if (known) return known.value as T;
    const value = make();
    this.store.set(key, { value });
    if (value instanceof Promise) value.catch(() => this.store.delete(key));
    return value;
  }
}

const ROUNDS_KEPT = 3;
const MOST_ENTRIES = 2_000_000;

/** A Memo for work that is done in rounds. It drops what three rounds in a row have not used. */
export class AgingCache extends Memo {
  readonly #clock: { round: number };
  readonly #entries: LRUCache<string, { value: unknown }>;

  constructor() {
    const clock = { round: 1 };
    const entries = new LRUCache<string, { value: unknown }>({
      // With `max`, the library would set memory aside for every entry at once.
      maxSize: MOST_ENTRIES,
      sizeCalculation: () => 1,
      // Time is counted in rounds, so nothing expires during a long round or a quiet night.
      perf: { now: () => clock.round },
      ttl: ROUNDS_KEPT,
      ttlResolution: 0,
      updateAgeOnGet: true,
    });
    super(entries);
    this.#clock = clock;
    this.#entries = entries;
  }

  endRound(): void {
    this.#clock.round++;
    this.#entries.purgeStale();
  }
}
