import { deflateSync, inflateSync } from "node:zlib";
import { LRUCache } from "lru-cache";

const MOST_UNPACKED = 110;

/** The JSON value that each key had last. All but the latest are packed: a large estate's would double the heap. */
export class LastValues {
  readonly #packed = new Map<string, string>();
  readonly #unpacked = new LRUCache<string, { value: unknown }>({
    max: MOST_UNPACKED,
    dispose: ({ value }, key, reason) => {
      // The Buffer that zlib gives is a view of a much larger one.
      if (reason === "evict")
        this.#packed.set(key, deflateSync(JSON.stringify(value), { level: 1 }).toString("latin1"));
    },
  });

  get(key: string): unknown {
    const packed = this.#packed.get(key);
    if (packed === undefined) return this.#unpacked.peek(key)?.value;
    return JSON.parse(inflateSync(Buffer.from(packed, "latin1")).toString());
  }

  set(key: string, value: unknown): void {
    this.#packed.delete(key);
    this.#unpacked.set(key, { value });
  }

  delete(key: string): void {
    this.#unpacked.delete(key);
    this.#packed.delete(key);
  }
}
