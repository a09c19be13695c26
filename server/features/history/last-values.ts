import { deflateSync, inflateSync } from "node:zlib";

const MOST_UNPACKED = 110;

/** The JSON value that each key had last. Beyond the latest, they are packed: a large estate's would double the heap. */
export class LastValues {
  /** The earliest first. */
  readonly #unpacked = new Map<string, unknown>();
  readonly #packed = new Map<string, string>();

  get(key: string): unknown {
    const packed = this.#packed.get(key);
    if (packed === undefined) return this.#unpacked.get(key);
    return JSON.parse(inflateSync(Buffer.from(packed, "latin1")).toString());
  }

  set(key: string, value: unknown): void {
    this.delete(key);
    this.#unpacked.set(key, value);
    const [earliest] = this.#unpacked;
    if (!earliest || this.#unpacked.size <= MOST_UNPACKED) return;
    this.#unpacked.delete(earliest[0]);
    // The Buffer that zlib gives is a view of a much larger one.
    this.#packed.set(earliest[0], deflateSync(JSON.stringify(earliest[1]), { level: 1 }).toString("latin1"));
  }

  delete(key: string): void {
    this.#unpacked.delete(key);
    this.#packed.delete(key);
  }
}
