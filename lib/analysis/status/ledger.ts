import type { Estate } from "@/lib/model/estate";
import type { ReadLog } from "@/lib/model/live";
import type { KindKey } from "@/lib/model/ref";
import { isSameList } from "@/lib/base/same-data";
import type { Fate } from "../structure/structure-builder";
import type { Cell, Tracker } from "./cells";
import { each, including, without, type Dependents } from "./dependents";
import { ObjectDependents } from "./object-dependents";

type AnyCell = ((key: never, tracker: Tracker) => unknown) & Pick<Cell<never, unknown>, "isSame" | "isBulky">;

const CURRENT = Number.MAX_SAFE_INTEGER;
/** More are kept while they are asked for in nearly every pass, as by an open page. */
const BULKY_KEPT = 100;
const IDLE_PASSES = 2;
/** The key of an entry whose unit is gone. */
const DROPPED = Symbol();
/** Dropped entries are taken out of the lists of dependents once they amount to this share of the others. */
const SWEEP_AT = 0.1;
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
    public key: unknown,
  ) {}
}

const isDropped = ({ key }: Entry) => key === DROPPED;

/** The results of cells and what each of them read, kept from pass to pass. */
export class Ledger implements ReadLog {
  /** The number of the latest pass, which alone may compute. */
  latest = 1;
  readonly #entries = new Map<AnyCell, Map<unknown, Entry>>();
  readonly #objectDependents = new ObjectDependents<Entry>();
  readonly #tracked = new Map<Entry, (estate: Estate) => unknown>();
  /** The span of time in which each entry that looked at the clock stays true. */
  readonly #spans = new Map<Entry, { from: number; until: number }>();
  /** The pass that last asked for each bulky entry, the earliest first. */
  readonly #askedAt = new Map<Entry, number>();
  readonly #ofWholeStructure = new Set<Entry>();
  #unswept = 0;
  #estate: Estate;
  #computing: { entry: Entry; sources: Entry[] } | undefined;

  constructor(estate: Estate) {
    this.#estate = estate;
  }

  /** Starts a pass: marks what the change may have touched, and leaves the rest alone. */
  advance(estate: Estate): void {
    this.latest++;
    this.#objectDependents.takeChanged(this.#estate.clusters, estate.clusters, this.#invalidate);
    for (const [entry, { from, until }] of this.#spans)
      if (estate.now < from || estate.now >= until) this.#invalidate(entry);
    for (const [entry, select] of this.#tracked) if (!isSameList(select(estate), entry.value)) this.#invalidate(entry);
    this.#estate = estate;
    this.#dropIdle();
  }

  /** Carries the results over to a new structure. Call it right after `advance`. */
  restructure(fateOf: (key: unknown) => Fate): void {
    this.#ofWholeStructure.forEach(this.#invalidate);
    this.#ofWholeStructure.clear();
    let size = 0;
    for (const row of this.#entries.values()) {
      row.forEach((entry, key) => {
        const fate = fateOf(key);
        if (fate !== "kept") this.#invalidate(entry);
        if (fate !== "gone") return;
        row.delete(key);
        this.#drop(entry);
      });
      size += row.size;
    }
    if (this.#unswept > size * SWEEP_AT) this.#sweep();
  }

  /** For an earlier pass: the entry, if it is known to have held then. */
  heldAt(pass: number, cell: AnyCell, key: unknown): { value: unknown } | undefined {
    const entry = this.#entries.get(cell)?.get(key);
    return entry && entry.validFrom <= pass && pass < entry.validUntil ? entry : undefined;
  }

  read(cell: AnyCell, key: unknown, tracker: Tracker): unknown {
    let row = this.#entries.get(cell);
    if (!row) this.#entries.set(cell, (row = new Map()));
    let entry = row.get(key);
    if (!entry) row.set(key, (entry = new Entry(cell, key)));
    if (cell.isBulky) {
      this.#askedAt.delete(entry);
      this.#askedAt.set(entry, this.latest);
    }
    const reading = this.#computing;
    if (entry.validUntil !== CURRENT) this.#renew(entry, tracker);
    if (reading && reading.sources.at(-1) !== entry) {
      reading.sources.push(entry);
      entry.dependents = including(entry.dependents, reading.entry);
    }
    return entry.value;
  }

  /** Notes that the result being computed holds only for this very structure. */
  wholeStructure(): void {
    if (this.#computing) this.#ofWholeStructure.add(this.#computing.entry);
  }

  track<Input>(select: (estate: Estate) => Input): Input {
    if (this.#computing) this.#tracked.set(this.#computing.entry, select);
    return select(this.#estate);
  }

  objects(cluster: string, kind: KindKey, namespace?: string, name?: string): void {
    if (this.#computing) this.#objectDependents.add(this.#computing.entry, cluster, kind, namespace, name);
  }

  coverage(cluster: string, kind: KindKey): void {
    if (this.#computing) this.#objectDependents.addOfCoverage(this.#computing.entry, cluster, kind);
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

  #drop(entry: Entry): void {
    each(entry.dependents, this.#invalidate);
    for (const index of [this.#tracked, this.#spans, this.#askedAt]) index.delete(entry);
    entry.key = DROPPED;
    entry.value = entry.dependents = undefined;
    entry.sources = NONE;
    this.#unswept++;
  }

  #sweep(): void {
    for (const row of this.#entries.values())
      for (const entry of row.values()) entry.dependents = without(entry.dependents, isDropped);
    this.#objectDependents.forget(isDropped);
    this.#unswept = 0;
  }

  readonly #invalidate = (entry: Entry): void => {
    entry.isDirty = true;
    this.#doubt(entry);
  };

  readonly #doubt = (entry: Entry): void => {
    if (entry.validUntil !== CURRENT) return;
    entry.validUntil = this.latest;
    each(entry.dependents, this.#doubt);
  };

  #renew(entry: Entry, tracker: Tracker): void {
    if (entry.isDirty || !this.#stillHolds(entry, tracker)) this.#compute(entry, tracker);
    entry.validFrom = this.latest;
    entry.validUntil = CURRENT;
  }

  #stillHolds(entry: Entry, tracker: Tracker): boolean {
    for (const source of entry.sources) {
      if (source.validUntil !== CURRENT) this.#renew(source, tracker);
      if (source.changedAt > entry.validFrom) return false;
    }
    return true;
  }

  #compute(entry: Entry, tracker: Tracker): void {
    const outer = this.#computing;
    const sources: Entry[] = [];
    // If the cell throws, the entry stays dirty.
    entry.isDirty = true;
    this.#spans.delete(entry);
    this.#computing = { entry, sources };
    try {
      const value = entry.cell(entry.key as never, tracker);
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
