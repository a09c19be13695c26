import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import { isSameData } from "@/lib/base/same-data";
import type { Structure } from "../structure/structure";
import { Ledger } from "./ledger";

/** What a computation may read. Every read is recorded, so its result is kept until one of them changes. */
export interface Tracker {
  readonly structure: Structure;
  /** For the parts that the structure stands on. Status must be read through `live`. */
  readonly estate: Estate;
  readonly live: Live;
  read<Key, Value>(cell: Cell<Key, Value>, key: Key): Value;
  /** For `tracked` alone. */
  track<Value>(select: (estate: Estate) => Value): Value;
}

/** A function of live state whose results are cached by key. It must be defined once, at the top of a module. */
export interface Cell<Key, Value> {
  (key: Key, tracker: Tracker): Value;
  /** Whether a new result is no news to its readers. Default: it is the same object, or a list of the same. */
  isSame?(before: unknown, after: unknown): boolean;
  /** Its results are large, and no cell reads them. Only those that were asked for lately are kept. */
  isBulky?: boolean;
}

export function bulky<Key, Value>(cell: Cell<Key, Value>): Cell<Key, Value> {
  return Object.assign(cell, { isBulky: true });
}

/** A cell of plain data, whose readers run again only when its content changes. */
export function byContent<Key, Value>(cell: Cell<Key, Value>): Cell<Key, Value> {
  return Object.assign(cell, { isSame: isSameData });
}

/** A cell for a part of the estate that is not an object's status. It is looked at again in every pass. */
export function tracked<Value>(select: (estate: Estate) => Value): Cell<undefined, Value> {
  return (_, tracker) => tracker.track(select);
}

/** The cells of one structure at one moment. */
export class Pass {
  readonly structure: Structure;
  readonly estate: Estate;
  readonly tracker: Tracker;
  readonly #ledger: Ledger | undefined;
  readonly #number: number;
  /** What was asked for from outside, and what had to be computed after a later pass took the ledger over. */
  readonly #own = new Map<unknown, Map<unknown, unknown>>();

  /** With the pass before it, whatever has not changed since is reused. `"only"` spares the cost of allowing that. */
  constructor(structure: Structure, estate: Estate, earlier?: Pass | "only") {
    this.structure = structure;
    this.estate = estate;
    const ledger = earlier === "only" ? undefined : ((earlier && earlier.#handOver(this)) ?? new Ledger(estate));
    this.#ledger = ledger;
    this.#number = ledger?.latest ?? 0;
    this.tracker = {
      structure,
      estate,
      live: new Live(estate.clusters, estate.now, ledger),
      read: <Key, Value>(cell: Cell<Key, Value>, key: Key) =>
        ledger?.latest === this.#number ? (ledger.read(cell, key, this) as Value) : this.read(cell, key),
      track: (select) => (ledger?.latest === this.#number ? ledger.track(select) : select(estate)),
    };
  }

  read<Key, Value>(cell: Cell<Key, Value>, key: Key): Value {
    let values = this.#own.get(cell);
    if (!values) this.#own.set(cell, (values = new Map()));
    let value = values.get(key);
    if (value === undefined && !values.has(key)) values.set(key, (value = this.#valueOf(cell, key)));
    return value as Value;
  }

  /** Computes a result. If `twin` has the same content, it stands in. Call it before any cell has read that result. */
  prefer<Key, Value>(cell: Cell<Key, Value>, key: Key, twin: Value | undefined): void {
    if (isSameData(this.#valueOf(cell, key), twin)) this.#ledger?.replace(cell, key, twin);
  }

  #valueOf<Key>(cell: Cell<Key, unknown>, key: Key): unknown {
    const ledger = this.#ledger;
    if (ledger?.latest === this.#number) return ledger.read(cell, key, this);
    const held = ledger?.heldAt(this.#number, cell, key);
    return held ? held.value : cell(key, this.tracker);
  }

  #handOver({ structure, estate }: Pass): Ledger | undefined {
    if (structure !== this.structure || this.#ledger?.latest !== this.#number) return undefined;
    this.#ledger.advance(estate);
    return this.#ledger;
  }
}
