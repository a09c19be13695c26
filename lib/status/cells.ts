import type { Estate } from "../model/estate";
import { Live } from "../model/live";
import type { Structure } from "../structure/structure";

/** What a computation may read. Every read is recorded, so its result is kept until one of them changes. */
export interface Reader {
  readonly structure: Structure;
  /** For the parts that the structure stands on. Status must be read through `live`. */
  readonly estate: Estate;
  readonly live: Live;
  read<Key, Value>(cell: Cell<Key, Value>, key: Key): Value;
  /** Reads any other input. Lists count as unchanged while their items are. */
  track<Value>(select: (pass: Pass) => Value): Value;
}

/** A function of live state whose results are cached by key. It must be defined once, at the top of a module. */
export type Cell<Key, Value> = (key: Key, reader: Reader) => Value;

interface Entry {
  value: unknown;
  live: Live;
  checks: ((pass: Pass) => boolean)[];
}

type Table<Value> = Map<unknown, Map<unknown, Value>>;

function rowOf<Value>(table: Table<Value>, cell: unknown): Map<unknown, Value> {
  let row = table.get(cell);
  if (!row) table.set(cell, (row = new Map()));
  return row;
}

function isSame(a: unknown, b: unknown): boolean {
  return (
    a === b ||
    (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, index) => item === b[index]))
  );
}

/** The cells of one structure at one moment. */
export class Pass {
  readonly structure: Structure;
  readonly estate: Estate;
  readonly #entries: Table<Entry>;
  readonly #values: Table<unknown> = new Map();

  /** With an earlier pass over the same structure, whatever has not changed since is reused. */
  constructor(structure: Structure, estate: Estate, earlier?: Pass) {
    this.structure = structure;
    this.estate = estate;
    this.#entries = earlier?.structure === structure ? earlier.#entries : new Map();
  }

  read<Key, Value>(cell: Cell<Key, Value>, key: Key): Value {
    const values = rowOf(this.#values, cell);
    if (!values.has(key)) values.set(key, this.#evaluate(cell, key));
    return values.get(key) as Value;
  }

  #evaluate<Key, Value>(cell: Cell<Key, Value>, key: Key): unknown {
    const { structure, estate } = this;
    const entries = rowOf(this.#entries, cell);
    const known = entries.get(key);
    if (known?.live.holdsFor(estate.clusters, estate.now) && known.checks.every((check) => check(this)))
      return known.value;
    const entry: Entry = { value: undefined, live: new Live(estate.clusters, estate.now), checks: [] };
    const track = <Input>(select: (pass: Pass) => Input): Input => {
      const input = select(this);
      entry.checks.push(checkOf(select, input));
      return input;
    };
    const value = cell(key, {
      structure,
      estate,
      live: entry.live,
      track,
      read: (other, otherKey) => track(selectorOf(other, otherKey)),
    });
    entry.value = known && isSame(known.value, value) ? known.value : value;
    entries.set(key, entry);
    return entry.value;
  }
}

// These closures are made out here so that a cached entry does not keep its whole pass alive.
const checkOf =
  <Input>(select: (pass: Pass) => Input, input: Input) =>
  (pass: Pass) =>
    isSame(select(pass), input);
const selectorOf =
  <Key, Value>(cell: Cell<Key, Value>, key: Key) =>
  (pass: Pass) =>
    pass.read(cell, key);
