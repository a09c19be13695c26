/** A cache that forgets what has gone unused for longest, in two generations so that a hit costs one lookup. */
export class RecentValues<Value> {
  readonly #size: number;
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  /** The value kept under the key, else a new one. */
  keep(key: string, make: () => Value): Value {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const value = this.#old.get(key) ?? make();
    if (this.#young.size >= this.#size) [this.#old, this.#young] = [this.#young, new Map<string, Value>()];
    this.#young.set(key, value);
    return value;
  }
}
