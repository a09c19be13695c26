import type { SyncsView, TimelineView } from "@/lib/features/history/views";
import type { Period, SyncRecord } from "@/lib/features/history/model";
import { PART, replayedReport, seenFrom } from "@/lib/features/history/parts";
import { gapsIn } from "@/lib/features/history/periods";
import type { Seen } from "@/lib/model/estate";
import type { Report } from "@/lib/model/report";
import type { AnalysedEstate } from "@/server/engine/analysis";
import { Database, type Driver } from "./database";
import { readPart } from "./part-log";
import { prune, type Bounds } from "./prune";
import {
  earliestMoment,
  recentSyncs,
  syncsOf,
  syncsThatLeaked,
  syncTotals,
  watchedPeriods,
  WAVEGATE_ITSELF,
} from "./queries";
import { Recorder } from "./recorder";
import { isLasting, troubleText } from "./trouble";

export interface HistorySettings extends Bounds {
  file: string;
  /** Record every unit's resources at every moment, whatever it costs. */
  exhaustive?: boolean;
}

/** The engine has a moment every 2 s. After a longer silence than this, the machine was asleep. */
const SILENCE_MS = 20_000;
const RETRY_MS = 15_000;
const PRUNE_AGE_EVERY_MS = 3_600_000;
const PRUNE_SIZE_EVERY_MS = 5000;

/** Records the moments of one estate, and answers for the past. It never throws: trouble becomes a notice. */
export class History {
  #database: Database | undefined;
  #recorder: Recorder | undefined;
  readonly #troubles = new Map<"write" | "read" | "size", string>();
  #lastAt = 0;
  #retryAt = 0;
  #prunedAt = 0;
  /** The pages of one replayed moment ask for it several times. */
  #replayed: Report | undefined;

  /** `driver` is the Error if SQLite could not be loaded. */
  constructor(
    private readonly driver: Driver | Error,
    private readonly settings: HistorySettings,
  ) {
    this.#attempt("write", () => this.#open());
  }

  record({ estate, report, isComplete }: AnalysedEstate): void {
    const { now } = report;
    // A clock that was set back must catch up first, or the past would change.
    if (!isComplete || now < this.#retryAt || now <= this.#lastAt) return;
    const recorder = now - this.#lastAt > SILENCE_MS ? undefined : this.#recorder;
    this.#recorder = undefined;
    this.#attempt("write", () => {
      const database = this.#open();
      if (now <= this.#lastAt) return;
      this.#prune(database, now);
      const next = recorder ?? new Recorder(database, !this.settings.exhaustive);
      next.record(report, estate.seen);
      [this.#recorder, this.#lastAt] = [next, now];
      this.#troubles.delete("write");
    });
    if (!this.#recorder) this.#retryAt = Math.max(this.#retryAt, now + RETRY_MS);
  }

  /** What the last run had seen. */
  seen(): Seen | undefined {
    return this.#read((database) => {
      const part = readPart(database, PART.seen, Number.MAX_SAFE_INTEGER);
      return part && seenFrom(part.value);
    });
  }

  /** Undefined when Wavegate was not watching then. Only the first root is recorded. */
  reportAt(at: number, root: string | undefined): Report | undefined {
    const report = this.#replayed?.now === at ? this.#replayed : this.#read((database) => this.#replay(database, at));
    if (at <= this.#lastAt) this.#replayed = report;
    return root === undefined || root === report?.root ? report : undefined;
  }

  timeline(unit: string, clusters: readonly string[], now: number): TimelineView | undefined {
    return this.#read((database) => {
      const all = { from: 0, to: now };
      const unwatched = clusters.flatMap((cluster) => gapsIn(all, this.#watched(database, cluster)));
      const gaps = gapsIn(all, gapsIn(all, unwatched));
      return { now, earliest: earliestMoment(database), syncs: syncsOf(database, unit), gaps };
    });
  }

  recent(count: number, now: number): SyncsView | undefined {
    return this.#read((database) => ({ now, earliest: earliestMoment(database), syncs: recentSyncs(database, count) }));
  }

  leaks(): { syncs: SyncRecord[]; totals: Map<string, number> } | undefined {
    return this.#read((database) => ({ syncs: syncsThatLeaked(database), totals: syncTotals(database) }));
  }

  /** Trouble to show on the screen, such as a full disk. */
  notices(): string[] {
    return [...this.#troubles.values()];
  }

  close(): void {
    this.#attempt("write", () => this.#database?.close());
    [this.#database, this.#recorder, this.#retryAt] = [undefined, undefined, Infinity];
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
      to: this.#recorder && to === this.#lastAt ? to + SILENCE_MS : to,
    }));
  }

  #replay(database: Database, at: number): Report | undefined {
    const run = this.#watched(database, WAVEGATE_ITSELF).findLast(({ from, to }) => from <= at && at <= to);
    if (!run || at < (earliestMoment(database) ?? Infinity)) return undefined;
    return replayedReport(at, (key) => this.#read((open) => readPart(open, key, at, run.from)));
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
      if (step === "write" && isLasting(error)) this.#retryAt = Infinity;
      return undefined;
    }
  }
}
