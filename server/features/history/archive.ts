import type { SyncsView, TimelineView } from "@/lib/features/history/views";
import type { Period, SyncRecord } from "@/lib/features/history/model";
import { PART, seenFrom, type RecordedPart } from "@/lib/features/history/parts";
import { gapsIn } from "@/lib/features/history/periods";
import { scrubbedJson } from "@/lib/features/history/scrubbed-json";
import type { Seen } from "@/lib/model/estate";
import { Database, type Driver } from "./database";
import { SILENCE_MS, WAVEGATE_ITSELF, type Entry } from "./entry";
import { PartWriter, readPart } from "./part-log";
import { prune, type Bounds } from "./prune";
import {
  earliestMoment,
  latestSyncs,
  recentSyncs,
  syncsOf,
  syncsThatLeaked,
  syncTotals,
  watchedPeriods,
  type SyncTotal,
  type Whose,
} from "./queries";
import { isLasting, troubleText } from "./trouble";

export interface ArchiveSettings extends Bounds {
  file: string;
}

const PRUNE_AGE_EVERY_MS = 3_600_000;
const PRUNE_SIZE_EVERY_MS = 5000;

/** One transaction. Gives the time that the units' parts took. */
function writeEntry(database: Database, writer: PartWriter, entry: Entry): number {
  const { at } = entry;
  let partsMs = 0;
  database.transaction(() => {
    for (const [cluster, began] of entry.watched)
      database.run("INSERT OR REPLACE INTO watched VALUES (?, ?, ?)", cluster, began, at);
    for (const { key, delta } of entry.changes) writer.change(key, delta, at);
    for (const sync of entry.syncs) {
      const row = [sync.unit, sync.from, sync.to ?? null, Number(sync.overlaps.length > 0), scrubbedJson(sync)];
      database.run("INSERT OR REPLACE INTO syncs VALUES (?, ?, ?, ?, ?)", ...row);
    }
    for (const key of entry.endedParts) writer.end(key, at);
    const startedAt = performance.now();
    for (const { key, value, due } of entry.parts) writer.write(key, value, at, due);
    partsMs = performance.now() - startedAt;
  });
  return partsMs;
}

/** A history file, as its thread sees it. It never throws: trouble becomes a notice. */
export class Archive {
  #database: Database | undefined;
  /** Set during an unbroken run of moments. */
  #parts: PartWriter | undefined;
  readonly #troubles = new Map<"write" | "read" | "size", string>();
  #lastAt = 0;
  #prunedAt = 0;
  #isUnusable = false;

  /** `driver` is the Error if SQLite could not be loaded. */
  constructor(
    private readonly driver: Driver | Error,
    private readonly settings: ArchiveSettings,
  ) {
    this.#attempt("write", () => this.#open());
  }

  /** Where the record ends, for a run that begins. Undefined if the file cannot be written now. */
  end(): { at: number; syncs: SyncRecord[] } | undefined {
    if (this.#isUnusable) return undefined;
    return this.#attempt("write", () => ({ syncs: latestSyncs(this.#open()), at: this.#lastAt }));
  }

  /** Gives the time that the units' parts took. Undefined if nothing was written, which ends the run. */
  write(entry: Entry): { partsMs: number } | undefined {
    const continued = this.#parts;
    this.#parts = undefined;
    return this.#attempt("write", () => {
      const database = this.#open();
      const parts = entry.isFirst ? new PartWriter(database) : continued;
      if (!parts) throw new Error("its thread was started again");
      this.#prune(database, entry.at);
      const partsMs = writeEntry(database, parts, entry);
      [this.#parts, this.#lastAt] = [parts, entry.at];
      this.#troubles.delete("write");
      return { partsMs };
    });
  }

  /** What the last run had seen. */
  seen(): Seen | undefined {
    return this.#read((database) => {
      const part = readPart(database, PART.seen, Number.MAX_SAFE_INTEGER);
      return part && seenFrom(part.value);
    });
  }

  /** Some parts as they were at a moment. Undefined when Wavegate was not watching then. */
  parts(at: number, keys: readonly string[]): (RecordedPart | undefined)[] | undefined {
    return this.#read((database) => {
      const run = this.#watched(database, WAVEGATE_ITSELF).findLast(({ from, to }) => from <= at && at <= to);
      if (!run || at < (earliestMoment(database) ?? Infinity)) return undefined;
      return keys.map((key) => this.#attempt("read", () => readPart(database, key, at, run.from)));
    });
  }

  timeline(unit: string, clusters: readonly string[], now: number, whose?: Whose): TimelineView | undefined {
    return this.#read((database) => {
      const all = { from: 0, to: now };
      const unwatched = clusters.flatMap((cluster) => gapsIn(all, this.#watched(database, cluster)));
      const gaps = gapsIn(all, gapsIn(all, unwatched));
      return { now, earliest: earliestMoment(database), syncs: syncsOf(database, unit, whose), gaps };
    });
  }

  recent(count: number, now: number, whose?: Whose): SyncsView | undefined {
    return this.#read((database) => ({
      now,
      earliest: earliestMoment(database),
      syncs: recentSyncs(database, count, whose),
    }));
  }

  leaks(whose?: Whose): { syncs: SyncRecord[]; totals: SyncTotal[] } | undefined {
    return this.#read((database) => ({ syncs: syncsThatLeaked(database, whose), totals: syncTotals(database) }));
  }

  /** Trouble to show on the screen, such as a full disk. */
  notices(): string[] {
    return [...this.#troubles.values()];
  }

  close(): void {
    this.#attempt("write", () => this.#database?.close());
    [this.#database, this.#parts, this.#isUnusable] = [undefined, undefined, true];
  }

  #open(): Database {
    if (this.#database) return this.#database;
    if (this.driver instanceof Error) throw this.driver;
    const database = (this.#database = new Database(this.driver, this.settings.file));
    this.#lastAt = database.number("SELECT max(ended) FROM watched") ?? 0;
    return database;
  }

  #prune(database: Database, now: number): void {
    const isDue = (every: number) => now - this.#prunedAt >= every;
    const isTooLarge = () => database.usedBytes() > this.settings.maxBytes;
    if (!isDue(PRUNE_AGE_EVERY_MS) && !(isDue(PRUNE_SIZE_EVERY_MS) && isTooLarge())) return;
    this.#prunedAt = now;
    const tooSmall = "The history's size limit leaves no room for the past. Raise it with --history-mb.";
    if (prune(database, this.settings, now)) this.#troubles.delete("size");
    else this.#troubles.set("size", tooSmall);
  }

  /** The present period lasts beyond its last moment, until the next is overdue. */
  #watched(database: Database, cluster: string): Period[] {
    return watchedPeriods(database, cluster).map(({ from, to }) => ({
      from,
      to: this.#parts && to === this.#lastAt ? to + SILENCE_MS : to,
    }));
  }

  #read<Value>(query: (database: Database) => Value): Value | undefined {
    const database = this.#database;
    return database && this.#attempt("read", () => query(database));
  }

  #attempt<Value>(step: "write" | "read", run: () => Value): Value | undefined {
    try {
      return run();
    } catch (error) {
      const text = troubleText(step, this.settings.file, error);
      if (this.#troubles.get(step) !== text) console.error(text);
      this.#troubles.set(step, text);
      if (step === "write" && isLasting(error)) this.#isUnusable = true;
      return undefined;
    }
  }
}

/** What another thread may ask of an archive. Each answer carries the notices, which are read without waiting. */
export function callsOf(archive: Archive) {
  const withNotices =
    <Args extends unknown[], Result>(method: (...args: Args) => Result) =>
    (...args: Args) => ({ result: method(...args), notices: archive.notices() });
  return {
    end: withNotices(archive.end.bind(archive)),
    write: withNotices(archive.write.bind(archive)),
    seen: withNotices(archive.seen.bind(archive)),
    parts: withNotices(archive.parts.bind(archive)),
    timeline: withNotices(archive.timeline.bind(archive)),
    recent: withNotices(archive.recent.bind(archive)),
    leaks: withNotices(archive.leaks.bind(archive)),
    close: withNotices(archive.close.bind(archive)),
  };
}

export type ArchiveCalls = ReturnType<typeof callsOf>;
