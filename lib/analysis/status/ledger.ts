import type { Estate } from "@/lib/model/estate";
import type { ReadLog } from "@/lib/model/live";
import type { KindKey } from "@/lib/model/ref";
import { isSameList } from "@/lib/base/same-data";
import type { Cell, Pass } from "./cells";
import { each, including, type Dependents } from "./dependents";
import { ObjectReaders } from "./object-readers";

type AnyCell = Cell<never, unknown>;

const CURRENT = Number.MAX_SAFE_INTEGER;
/** More are kept while they are asked for in nearly every pass, as by an open page. */
const BULKY_KEPT = 100;
const IDLE_PASSES = 2;
const NONE: readonly never[] = [];

/** One cell's result for one key. Passes are counted, and it holds from `validFrom` until before `validUntil`. */
class Entry {
  value: unknown;
  validFrom = 0;
  validUntil = 0;
  changedAt = 0;
  /** Something that it read has changed. Without this, it is out of date only if a source says so. */
  isDirty = true;
  sources: readonly Entry[] = NONE;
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
  readonly #tracked = new Map<Entry, (estate: Estate) => unknown>();
  /** The span of time in which each entry that looked at the clock stays true. */
  readonly #spans = new Map<Entry, { from: number; until: number }>();
  /** The pass that last asked for each bulky entry, the earliest first. */
  readonly #askedAt = new Map<Entry, number>();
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
    for (const [entry, select] of this.#tracked) if (!isSameList(select(estate), entry.value)) soil(entry);
    this.#estate = estate;
    this.#dropIdle();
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
    if (cell.isBulky) {
      this.#askedAt.delete(entry);
      this.#askedAt.set(entry, this.latest);
    }
    const reading = this.#computing;
    if (entry.validUntil !== CURRENT) this.#renew(entry, pass);
    if (reading && reading.sources.at(-1) !== entry) {
      reading.sources.push(entry);
      entry.dependents = including(entry.dependents, reading.entry);
    }
    return entry.value;
  }

  replace(cell: AnyCell, key: unknown, twin: unknown): void {
    const entry = this.#entries.get(cell)?.get(key);
    if (entry) entry.value = twin;
  }

  track<Input>(select: (estate: Estate) => Input): Input {
    if (this.#computing) this.#tracked.set(this.#computing.entry, select);
    return select(this.#estate);
  }

  objects(cluster: string, kind: KindKey, namespace?: string, name?: string): void {
    if (this.#computing) this.#objectReaders.add(this.#computing.entry, cluster, kind, namespace, name);
  }

  coverage(cluster: string, kind: KindKey): void {
    if (this.#computing) this.#objectReaders.addOfCoverage(this.#computing.entry, cluster, kind);
  }

  deadline(time: number): void {
    const entry = this.#computing?.entry;
    if (!entry) return;
    let span = this.#spans.get(entry);
    if (!span) this.#spans.set(entry, (span = { from: -Infinity, until: Infinity }));
    if (time <= this.#estate.now) span.from = Math.max(span.from, time);
    else if (time < span.until) span.until = time;
  }

  #dropIdle(): void {
    for (const [entry, pass] of this.#askedAt) {
      if (this.#askedAt.size <= BULKY_KEPT || this.latest - pass <= IDLE_PASSES) return;
      this.#askedAt.delete(entry);
      Object.assign(entry, { value: undefined, validUntil: 0, changedAt: 0, isDirty: true, sources: NONE });
    }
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
    return true;
  }

  #compute(entry: Entry, pass: Pass): void {
    const outer = this.#computing;
    const sources: Entry[] = [];
    // If the cell throws, the entry stays dirty.
    entry.isDirty = true;
    this.#spans.delete(entry);
    this.#computing = { entry, sources };
    try {
      const value = entry.cell(entry.key as never, pass.tracker);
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
