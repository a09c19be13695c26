import type { Estate } from "../model/estate";
import type { ReadLog } from "../model/live";
import type { KindKey } from "../model/ref";
import type { Cell, Pass } from "./cells";
import { each, including, type Dependents } from "./dependents";
import { ObjectReaders } from "./object-readers";
import { isSameList } from "./same-data";

type AnyCell = Cell<never, unknown>;

const CURRENT = Number.MAX_SAFE_INTEGER;
const NONE: readonly never[] = [];

/** One cell's result for one key. Passes are counted, and it holds from `validFrom` until before `validUntil`. */
class Entry {
  value: unknown;
  validFrom = 0;
  validUntil = 0;
  changedAt = 0;
  /** Something that it read has changed. Without this, it is out of date only if a source or a check says so. */
  isDirty = true;
  sources: readonly Entry[] = NONE;
  checks: readonly ((pass: Pass) => boolean)[] = NONE;
  dependents: Dependents<Entry>;

  constructor(
    readonly cell: AnyCell,
    readonly key: unknown,
  ) {}
}

/** The results of one structure's cells and what each of them read, kept from pass to pass. */
export class Ledger implements ReadLog {
  /** The number of the latest pass, which alone may compute. */
  latest = 1;
  readonly #entries = new Map<AnyCell, Map<unknown, Entry>>();
  readonly #objectReaders = new ObjectReaders<Entry>();
  readonly #checked = new Set<Entry>();
  /** The span of time in which each entry that looked at the clock stays true. */
  readonly #spans = new Map<Entry, { from: number; until: number }>();
  #estate: Estate;
  #computing: { entry: Entry; sources: Entry[] } | undefined;

  constructor(estate: Estate) {
    this.#estate = estate;
  }

  /** Starts a pass: marks what the change may have touched, and leaves the rest alone. */
  advance(estate: Estate): void {
    this.latest++;
    const soil = (entry: Entry) => {
      entry.isDirty = true;
      this.#doubt(entry);
    };
    this.#objectReaders.takeChanged(this.#estate.clusters, estate.clusters, soil);
    for (const [entry, { from, until }] of this.#spans) if (estate.now < from || estate.now >= until) soil(entry);
    for (const entry of this.#checked) this.#doubt(entry);
    this.#estate = estate;
  }

  /** For an earlier pass: the entry, if it is known to have held then. */
  heldAt(pass: number, cell: AnyCell, key: unknown): { value: unknown } | undefined {
    const entry = this.#entries.get(cell)?.get(key);
    return entry && entry.validFrom <= pass && pass < entry.validUntil ? entry : undefined;
  }

  read(cell: AnyCell, key: unknown, pass: Pass): unknown {
    let row = this.#entries.get(cell);
    if (!row) this.#entries.set(cell, (row = new Map()));
    let entry = row.get(key);
    if (!entry) row.set(key, (entry = new Entry(cell, key)));
    const reading = this.#computing;
    if (entry.validUntil !== CURRENT) this.#renew(entry, pass);
    if (reading && reading.sources.at(-1) !== entry) {
      reading.sources.push(entry);
      entry.dependents = including(entry.dependents, reading.entry);
    }
    return entry.value;
  }

  track<Input>(select: (pass: Pass) => Input, pass: Pass): Input {
    const input = this.unrecorded(() => select(pass));
    const entry = this.#computing?.entry;
    if (entry) {
      entry.checks = [...entry.checks, checkOf(select, input)];
      this.#checked.add(entry);
    }
    return input;
  }

  /** Runs something whose reads are no cell's inputs. */
  unrecorded<Value>(run: () => Value): Value {
    const outer = this.#computing;
    this.#computing = undefined;
    try {
      return run();
    } finally {
      this.#computing = outer;
    }
  }

  objects(cluster: string, kind: KindKey, namespace?: string, name?: string): void {
    if (this.#computing) this.#objectReaders.add(this.#computing.entry, cluster, kind, namespace, name);
  }

  deadline(time: number): void {
    const entry = this.#computing?.entry;
    if (!entry) return;
    let span = this.#spans.get(entry);
    if (!span) this.#spans.set(entry, (span = { from: -Infinity, until: Infinity }));
    if (time <= this.#estate.now) span.from = Math.max(span.from, time);
    else if (time < span.until) span.until = time;
  }

  readonly #doubt = (entry: Entry): void => {
    if (entry.validUntil !== CURRENT) return;
    entry.validUntil = this.latest;
    each(entry.dependents, this.#doubt);
  };

  #renew(entry: Entry, pass: Pass): void {
    if (entry.isDirty || !this.#stillHolds(entry, pass)) this.#compute(entry, pass);
    entry.validFrom = this.latest;
    entry.validUntil = CURRENT;
  }

  #stillHolds(entry: Entry, pass: Pass): boolean {
    for (const source of entry.sources) {
      if (source.validUntil !== CURRENT) this.#renew(source, pass);
      if (source.changedAt > entry.validFrom) return false;
    }
    return entry.checks === NONE || this.unrecorded(() => entry.checks.every((check) => check(pass)));
  }

  #compute(entry: Entry, pass: Pass): void {
    const outer = this.#computing;
    const sources: Entry[] = [];
    // If the cell throws, the entry stays dirty.
    entry.isDirty = true;
    entry.checks = NONE;
    this.#checked.delete(entry);
    this.#spans.delete(entry);
    this.#computing = { entry, sources };
    try {
      const value = entry.cell(entry.key as never, pass.reader);
      if (entry.changedAt === 0 || !(entry.cell.isSame ?? isSameList)(entry.value, value)) {
        entry.value = value;
        entry.changedAt = this.latest;
      }
    } finally {
      this.#computing = outer;
    }
    // A list that was pushed to keeps room to grow.
    entry.sources = sources.length > 0 ? sources.slice() : NONE;
    entry.isDirty = false;
  }
}

// Made out here so that a kept entry does not keep its whole pass alive.
const checkOf =
  <Input>(select: (pass: Pass) => Input, input: Input) =>
  (pass: Pass) =>
    isSameList(select(pass), input);
