import { PART, replayedReport, type RecordedPart } from "@/lib/features/history/parts";
import type { Report } from "@/lib/model/report";
import { failureText, logFailure } from "@/server/base/failure";
import type { Remote } from "@/server/base/threads/thread";
import type { AnalysedEstate } from "@/server/engine/analysis";
import type { ArchiveCalls } from "./archive";
import { SILENCE_MS } from "./entry";
import type { Whose } from "./queries";
import { Recorder } from "./recorder";

/** The way to the archive's thread. */
export interface ArchiveThread {
  use<Result>(work: (thread: { call: Remote<ArchiveCalls> }) => Promise<Result>): Promise<Result>;
  stop(): Promise<void>;
}

const RETRY_MS = 15_000;

/** Records the moments of one estate, and answers for the past. Its own trouble becomes a notice, never an error. */
export class History {
  #recorder: Recorder | undefined;
  #lastAt = 0;
  #retryAt = 0;
  /** While one moment is being written, only the newest of those that follow waits. */
  #waiting: AnalysedEstate | undefined;
  #recording: Promise<void> | undefined;
  #notices: string[] = [];
  #failure: string | undefined;
  #isClosed = false;
  /** The pages of one replayed moment ask for its parts several times. */
  #replayed: { at: number; parts: Map<string, RecordedPart | undefined> } | undefined;

  /** `exhaustive`: record every unit's resources at every moment, whatever it costs. */
  constructor(
    private readonly thread: ArchiveThread,
    private readonly exhaustive = false,
  ) {}

  /** Resolves when nothing is left to write. */
  async record(analysed: AnalysedEstate): Promise<void> {
    if (!analysed.isComplete) return;
    this.#waiting = analysed;
    await (this.#recording ??= this.#recordWaiting().finally(() => (this.#recording = undefined)));
  }

  /** What the last run had seen. */
  seen() {
    return this.#ask((archive) => archive.seen());
  }

  /**
   * Gives `read` the Report of a past moment, and again for as long as it asks for parts that had to be fetched.
   * Undefined when Wavegate was not watching then. Only the first root is recorded.
   */
  async replay<Result>(
    at: number,
    root: string | undefined,
    read: (report: Report) => Result,
  ): Promise<Result | undefined> {
    const parts = this.#replayed?.at === at ? this.#replayed.parts : new Map<string, RecordedPart | undefined>();
    if (at <= this.#lastAt) this.#replayed = { at, parts };
    const missing = new Set(parts.has(PART.overview) ? [] : [PART.overview]);
    for (;;) {
      const keys = [...missing];
      const fetched = keys.length > 0 ? await this.#ask((archive) => archive.parts(at, keys)) : [];
      if (!fetched) return undefined;
      keys.forEach((key, index) => parts.set(key, fetched[index]));
      missing.clear();
      const report = replayedReport(at, (key) => (parts.has(key) ? parts.get(key) : void missing.add(key)));
      if (!report || (root !== undefined && root !== report.root)) return undefined;
      try {
        const result = read(report);
        if (missing.size === 0) return result;
      } catch (error) {
        if (missing.size === 0) throw error;
      }
    }
  }

  timeline(unit: string, clusters: readonly string[], now: number, whose?: Whose) {
    return this.#ask((archive) => archive.timeline(unit, clusters, now, whose));
  }

  recent(count: number, now: number, whose?: Whose) {
    return this.#ask((archive) => archive.recent(count, now, whose));
  }

  leaks(whose?: Whose) {
    return this.#ask((archive) => archive.leaks(whose));
  }

  /** Trouble to show on the screen, such as a full disk. */
  notices(): string[] {
    return this.#failure ? [...this.#notices, this.#failure] : this.#notices;
  }

  async close(): Promise<void> {
    await this.#recording;
    const closed = this.#ask((archive) => archive.close());
    this.#isClosed = true;
    await closed;
    await this.thread.stop();
  }

  async #recordWaiting(): Promise<void> {
    while (this.#waiting) {
      const { now } = this.#waiting.report;
      if (now - this.#lastAt > SILENCE_MS) this.#recorder = undefined;
      if (!this.#recorder && now >= this.#retryAt) await this.#beginRun(now);
      // Taken only now: the engine may have gone on, and only its latest Report can still work out a detail.
      const analysed = this.#waiting;
      this.#waiting = undefined;
      // A clock that was set back must catch up first, or the past would change.
      if (this.#recorder && analysed.report.now > this.#lastAt) await this.#write(this.#recorder, analysed);
    }
  }

  async #beginRun(now: number): Promise<void> {
    const end = await this.#ask((archive) => archive.end());
    if (end) [this.#recorder, this.#lastAt] = [new Recorder(end.syncs, !this.exhaustive), end.at];
    else this.#retryAt = now + RETRY_MS;
  }

  async #write(recorder: Recorder, { report, estate }: AnalysedEstate): Promise<void> {
    let written: { partsMs: number } | undefined;
    try {
      const entry = recorder.entryOf(report, estate.seen);
      written = await this.#ask((archive) => archive.write(entry));
    } catch (error) {
      this.#fail(error);
    }
    if (written) {
      recorder.spend(written.partsMs);
      [this.#lastAt, this.#failure] = [report.now, undefined];
    } else [this.#recorder, this.#retryAt] = [undefined, report.now + RETRY_MS];
  }

  async #ask<Result>(
    question: (archive: Remote<ArchiveCalls>) => Promise<{ result: Result; notices: string[] }>,
  ): Promise<Result | undefined> {
    if (this.#isClosed) return undefined;
    try {
      const { result, notices } = await this.thread.use(({ call }) => question(call));
      this.#notices = notices;
      return result;
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  #fail(error: unknown): void {
    if (!this.#failure) logFailure("The history failed", error);
    this.#failure = `The history failed, and is started again: ${failureText(error)}`;
  }
}
