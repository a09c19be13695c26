import { overviewPart, PART, planPart, seenPart, unitPart } from "@/lib/features/history/parts";
import { scrubbedJson } from "@/lib/features/history/scrubbed-json";
import { SyncTracker } from "@/lib/features/history/sync-tracker";
import type { Seen } from "@/lib/model/estate";
import type { Report, UnitSummary } from "@/lib/model/report";
import type { Database } from "./database";
import { PartWriter } from "./part-log";
import { latestSyncs, WAVEGATE_ITSELF } from "./queries";

/** The share of a core that the units' resources may take, and the most that they may take of one moment. */
const DETAIL_SHARE = 0.03;
const DETAIL_BURST_MS = 50;
/** In a small estate, this many are written at each moment whatever the clock says, so it is exact on a busy machine. */
const FREE_RESOURCES = 200;
const MOST_UNITS_OF_SMALL_ESTATE = 100;

const isTroubled = ({ counts }: UnitSummary) => counts.now.error + counts.now.warning > 0;

/**
 * Records one unbroken run of moments, each in one transaction. Findings, stories and summaries are always written.
 * The resources of units are written within a budget, which only a large and busy estate uses up.
 */
export class Recorder {
  readonly #parts: PartWriter;
  readonly #syncs: SyncTracker;
  /** When each cluster's present period of being watched began. */
  #watched = new Map<string, number>();
  #units = new Map<string, UnitSummary>();
  /** Units that changed, with the time; and those that may show a change in another. Both oldest first. */
  readonly #changed = new Map<string, number>();
  readonly #unchecked = new Set<string>();
  #last: { findings: unknown; seen: Seen; plan: unknown; at: number } | undefined;
  #budgetMs = DETAIL_BURST_MS;

  constructor(
    private readonly database: Database,
    private readonly isBudgeted: boolean,
  ) {
    this.#parts = new PartWriter(database);
    this.#syncs = new SyncTracker(latestSyncs(database));
  }

  /** After it throws, it no longer knows what the file holds, and must not be used again. */
  record(report: Report, seen: Seen): void {
    const at = report.now;
    const last = this.#last;
    this.database.transaction(() => {
      this.#writeWatched(report);
      this.#parts.write(PART.overview, overviewPart(report), at);
      if (report.plan() !== last?.plan) this.#parts.write(PART.plan, planPart(report), at);
      if (seen !== last?.seen) this.#parts.write(PART.seen, seenPart(seen), at);
      for (const sync of this.#syncs.follow(report)) {
        const row = [sync.unit, sync.from, sync.to ?? null, Number(sync.overlaps.length > 0), scrubbedJson(sync)];
        this.database.run("INSERT OR REPLACE INTO syncs VALUES (?, ?, ?, ?, ?)", ...row);
      }
      this.#noteChanges(report);
      this.#budgetMs = Math.min(DETAIL_BURST_MS, this.#budgetMs + (at - (last?.at ?? at)) * DETAIL_SHARE);
      this.#writeDetails(report);
    });
    this.#last = { findings: report.findings, seen, plan: report.plan(), at };
  }

  #writeWatched({ clusters, now }: Report): void {
    const live = clusters.filter(({ connection }) => connection?.state === "live").map(({ id }) => id);
    this.#watched = new Map([WAVEGATE_ITSELF, ...live].map((id) => [id, this.#watched.get(id) ?? now]));
    for (const [cluster, began] of this.#watched)
      this.database.run("INSERT OR REPLACE INTO watched VALUES (?, ?, ?)", cluster, began, now);
  }

  #noteChanges(report: Report): void {
    const before = this.#units;
    this.#units = new Map(report.units().map((unit) => [unit.id, unit]));
    let hasChanges = report.findings !== this.#last?.findings;
    for (const [id, unit] of this.#units) {
      if (unit === before.get(id)) continue;
      hasChanges = true;
      if (!this.#changed.has(id)) this.#changed.set(id, report.now);
    }
    for (const id of before.keys()) if (!this.#units.has(id)) this.#parts.end(PART.unit(id), report.now);
    if (hasChanges) for (const id of this.#units.keys()) this.#unchecked.add(id);
  }

  #writeDetails(report: Report): void {
    const startedAt = performance.now();
    const troubled = report
      .units()
      .flatMap((unit) => (isTroubled(unit) && this.#unchecked.has(unit.id) ? unit.id : []));
    // One that merely may have changed goes early, or a busy estate would never get to those.
    const [oldest] = this.#unchecked;
    const isDue = (id: string) => this.#changed.has(id) || this.#unchecked.has(id);
    let free = this.#units.size <= MOST_UNITS_OF_SMALL_ESTATE ? FREE_RESOURCES : 0;
    const changedFirst = troubled.filter((id) => this.#changed.has(id));
    for (const id of [...changedFirst, oldest, ...this.#changed.keys(), ...troubled, ...this.#unchecked]) {
      if (id === undefined || !isDue(id)) continue;
      free -= this.#units.get(id)?.waves.reduce((sum, { size }) => sum + size, 1) ?? 0;
      if (this.isBudgeted && free < 0 && performance.now() - startedAt > this.#budgetMs) break;
      const detail = report.detail(id);
      if (detail) this.#parts.write(PART.unit(id), unitPart(detail), report.now, this.#changed.get(id));
      this.#changed.delete(id);
      this.#unchecked.delete(id);
    }
    if (free < 0) this.#budgetMs -= performance.now() - startedAt;
  }
}
