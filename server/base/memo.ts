/** Values by key. A key starts with a word of its caller's own, which keeps the types apart. */
export class Memo {
  #current = new Map<string, unknown>();
  #older: Map<string, unknown>[] = [];

  get<T>(key: string, make: () => T): T {
    const known = this.#current.get(key);
    if (known !== undefined) return known as T;
    const older = this.#older.find((generation) => generation.has(key));
    const value = older ? (older.get(key) as T) : make();
    older?.delete(key);
    this.#current.set(key, value);
    if (!older && value instanceof Promise) value.catch(() => this.#forget(key));
    return value;
  }

  #forget(key: string): void {
    for (const generation of [this.#current, ...this.#older]) generation.delete(key);
  }

  /** Drops what has gone unused through three calls of this. */
  age(): void {
    this.#older = [this.#current, ...this.#older.slice(0, 2)];
    this.#current = new Map();
  }
}
