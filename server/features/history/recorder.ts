import { deltaOf } from "@/lib/features/history/delta";
import type { SyncRecord } from "@/lib/features/history/model";
import { overviewPart, PART, planPart, seenPart, unitPart } from "@/lib/features/history/parts";
import { SyncTracker } from "@/lib/features/history/sync-tracker";
import type { Seen } from "@/lib/model/estate";
import type { Report, UnitSummary } from "@/lib/model/report";
import { WAVEGATE_ITSELF, type Entry } from "./entry";

/** The share of a core that the units' resources may take, and the most that they may take of one moment. */
const DETAIL_SHARE = 0.03;
const DETAIL_BURST_MS = 50;
/** In a small estate, this many are written at each moment whatever the clock says, so it is exact on a busy machine. */
const FREE_RESOURCES = 200;
const MOST_UNITS_OF_SMALL_ESTATE = 100;

const isTroubled = ({ counts }: UnitSummary) => counts.now.error + counts.now.warning > 0;

/**
 * Turns one unbroken run of moments into entries. Findings, stories and summaries are always written.
 * The resources of units are written within a budget, which only a large and busy estate uses up.
 */
export class Recorder {
  readonly #values = new Map<string, unknown>();
  readonly #syncs: SyncTracker;
  #watched = new Map<string, number>();
  #units = new Map<string, UnitSummary>();
  /** Units that changed, with the time; and those that may show a change in another. Both oldest first. */
  readonly #changed = new Map<string, number>();
  readonly #unchecked = new Set<string>();
  #last: { findings: unknown; seen: Seen; plan: unknown; at: number } | undefined;
  #budgetMs = DETAIL_BURST_MS;
  /** The last entry held more resources than are free. */
  #isOverFree = false;

  /** `latestSyncs` are the last records of earlier runs. */
  constructor(
    latestSyncs: readonly SyncRecord[],
    private readonly isBudgeted: boolean,
  ) {
    this.#syncs = new SyncTracker(latestSyncs);
  }

  /** Each entry builds on the one before, so after one is lost, the recorder must not be used again. */
  entryOf(report: Report, seen: Seen): Entry {
    const at = report.now;
    const last = this.#last;
    const changes = [
      ...this.#changeOf(PART.overview, overviewPart(report)),
      ...(report.plan() === last?.plan ? [] : this.#changeOf(PART.plan, planPart(report))),
      ...(seen === last?.seen ? [] : this.#changeOf(PART.seen, seenPart(seen))),
    ];
    const syncs = this.#syncs.follow(report);
    const endedParts = this.#noteChanges(report);
    this.#budgetMs = Math.min(DETAIL_BURST_MS, this.#budgetMs + (at - (last?.at ?? at)) * DETAIL_SHARE);
    const parts = this.#dueParts(report);
    this.#last = { findings: report.findings, seen, plan: report.plan(), at };
    return { at, isFirst: !last, watched: this.#noteWatched(report), changes, parts, endedParts, syncs };
  }

  /** Counts time that the last entry's units took against the budget. */
  spend(milliseconds: number): void {
    if (this.#isOverFree) this.#budgetMs -= milliseconds;
  }

  #changeOf(key: string, value: unknown): Entry["changes"] {
    const delta = deltaOf(this.#values.get(key), value);
    this.#values.set(key, value);
    return delta ? [{ key, delta }] : [];
  }

  #noteWatched({ clusters, now }: Report): Entry["watched"] {
    const live = clusters.filter(({ connection }) => connection?.state === "live").map(({ id }) => id);
    return (this.#watched = new Map([WAVEGATE_ITSELF, ...live].map((id) => [id, this.#watched.get(id) ?? now])));
  }

  /** Gives the parts of the units that are gone, even if another has taken the name. */
  #noteChanges(report: Report): string[] {
    const before = this.#units;
    this.#units = new Map(report.units().map((unit) => [unit.id, unit]));
    let hasChanges = report.findings !== this.#last?.findings;
    for (const [id, unit] of this.#units) {
      if (unit === before.get(id)) continue;
      hasChanges = true;
      if (!this.#changed.has(id)) this.#changed.set(id, report.now);
    }
    if (hasChanges) for (const id of this.#units.keys()) this.#unchecked.add(id);
    const isGone = ({ id, instance }: UnitSummary) => {
      const unit = this.#units.get(id);
      return !unit || (instance !== undefined && unit.instance?.uid !== instance.uid);
    };
    return [...before.values()].filter(isGone).map(({ id }) => PART.unit(id));
  }

  #dueParts(report: Report): Entry["parts"] {
    const parts: Entry["parts"] = [];
    const startedAt = performance.now();
    const troubled = report
      .units()
      .flatMap((unit) => (isTroubled(unit) && this.#unchecked.has(unit.id) ? unit.id : []));
    // A unit that merely may have changed goes early, or a busy estate would never get to those.
    const [oldest] = this.#unchecked;
    const isDue = (id: string) => this.#changed.has(id) || this.#unchecked.has(id);
    let free = this.#units.size <= MOST_UNITS_OF_SMALL_ESTATE ? FREE_RESOURCES : 0;
    const changedFirst = troubled.filter((id) => this.#changed.has(id));
    for (const id of [...changedFirst, oldest, ...this.#changed.keys(), ...troubled, ...this.#unchecked]) {
      if (id === undefined || !isDue(id)) continue;
      free -= this.#units.get(id)?.waves.reduce((sum, { size }) => sum + size, 1) ?? 0;
      if (this.isBudgeted && free < 0 && performance.now() - startedAt > this.#budgetMs) break;
      const detail = report.detail(id);
      if (detail) parts.push({ key: PART.unit(id), value: unitPart(detail), due: this.#changed.get(id) });
      this.#changed.delete(id);
      this.#unchecked.delete(id);
    }
    this.#isOverFree = free < 0;
    this.spend(performance.now() - startedAt);
    return parts;
  }
}
