import { isSameData } from "@/lib/base/same-data";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import { clusterOf } from "@/lib/model/ref";
import type { Report, SyncSummary, UnitSummary, WaveSummary } from "@/lib/model/report";
import { deltaOf } from "./delta";
import type { SyncRecord, WaveRecord } from "./model";
import { nextOverlaps, ranAhead, readinessIn, takesPart, type Readiness } from "./overlaps";
import { isOfFormer, ownerOf } from "./ownership";

/** A wave can prove early this long after its sync looked finished, as when the operator was ready only briefly. */
const AFTERMATH_MS = 120_000;

/** A sync can retry for weeks. */
const MOST_ENTRIES = 120;

/** Keeps the start, which tells how it began, and the latest. */
function appended<Entry>(entries: Entry[], entry: Entry): Entry[] {
  return [...(entries.length < MOST_ENTRIES ? entries : entries.toSpliced(MOST_ENTRIES / 2, 1)), entry];
}

const isBusy = (wave: WaveSummary) => takesPart(wave) && wave.state !== "done" && wave.state !== "unknown";
const isActive = (phase?: SyncRecord["phase"]) => phase === "running" || phase === "retrying" || phase === "blocked";

/** What an earlier sync left looks done until this one says that it has not got there yet. */
const mayBeLeftOver = ({ states }: WaveRecord) => states.length === 1 && states[0]?.state === "done";

function nextWave(sync: SyncRecord, { id, label, state, progress }: WaveSummary, now: number): WaveRecord {
  const index = sync.waves.findIndex((wave) => wave.id === id);
  const [last, following] = [sync.waves[index], sync.waves[index + 1]];
  const known = last && mayBeLeftOver(last) && state !== "done" ? undefined : last;
  const kept = known?.states ?? [];
  const wasOvertaken = following?.appliedAt !== undefined && !mayBeLeftOver(following);
  return {
    id,
    label,
    // A retry starts again from the first wave, but the first apply and the first pass are those that count.
    appliedAt: known?.appliedAt ?? (progress?.applied || state === "ran-ahead" ? now : undefined),
    passedAt: progress?.passed
      ? (known?.passedAt ?? now)
      : progress?.applied && !wasOvertaken
        ? undefined
        : known?.passedAt,
    readyAt: progress?.ready ? (known?.readyAt ?? now) : progress?.applied ? undefined : known?.readyAt,
    states: kept.at(-1)?.state === state ? kept : appended(kept, { at: now, state }),
  };
}

/** While Flux waits for a dependency, it still names the revision before. */
const onlyWaited = ({ phase, waves }: SyncRecord) =>
  phase === "blocked" && waves.every(({ appliedAt }) => appliedAt === undefined);

/** A wave that leaves the unit while the sync lasts, as when its resources are pruned, keeps its row. */
function nextWaves(last: SyncRecord, unit: UnitSummary, now: number): WaveRecord[] {
  const waves = unit.waves.filter(takesPart).map((wave) => nextWave(last, wave, now));
  for (const [index, wave] of last.waves.entries())
    if (wave.appliedAt !== undefined && !waves.some(({ id }) => id === wave.id)) waves.splice(index, 0, wave);
  return waves;
}

/** A self-heal while the record of the main sync is open is a part of that sync's story. */
const healsDuring = (open: SyncRecord, { sync }: UnitSummary) => sync?.isPartial === true && !open.isPartial;

function advanced(last: SyncRecord, unit: UnitSummary, report: Report, operators: Readiness): SyncRecord {
  const { now } = report;
  const told: Partial<SyncSummary> | undefined = healsDuring(last, unit) ? { phase: last.phase } : unit.sync;
  const { phase = "unknown", attempt: number = 1, startedAt, revision } = told ?? {};
  const sync = {
    ...last,
    phase,
    gaveUpAt: isActive(phase) ? undefined : (last.gaveUpAt ?? (phase === "failed" ? now : undefined)),
    startedAt: last.startedAt ?? startedAt,
    revision: onlyWaited(last) ? revision : (last.revision ?? revision),
    attempts:
      number > (last.attempts.at(-1)?.number ?? 0) ? appended(last.attempts, { at: now, number }) : last.attempts,
    waves: nextWaves(last, unit, now),
  };
  const overlaps = nextOverlaps(sync, unit, report, operators);
  const isOver = !isActive(phase) && (phase === "failed" || !unit.waves.some(isBusy)) && overlaps.every(({ to }) => to);
  return { ...sync, overlaps, to: isOver ? now : undefined };
}

type Identity = Pick<SyncRecord, "startedAt" | "revision">;

const differs = <Value>(a: Value | undefined, b: Value | undefined) => a !== undefined && b !== undefined && a !== b;

function isAnother(last: Identity, { sync, controller }: UnitSummary): boolean {
  const { hasSyncOperations } = CONTROLLERS[controller];
  return differs(last.revision, sync?.revision) || (hasSyncOperations && differs(last.startedAt, sync?.startedAt));
}

function begins(unit: UnitSummary, before: UnitSummary | undefined, latest: SyncRecord | undefined): boolean {
  const { phase } = unit.sync ?? {};
  if (before?.sync && isAnother(before.sync, unit)) return true;
  if (latest?.phase === "failed" && phase === "failed" && !isAnother(latest, unit)) return false;
  if (unit.waves.some(ranAhead)) return !latest || isAnother(latest, unit) || !before?.waves.some(ranAhead);
  const isNews = !latest || isAnother(latest, unit);
  return unit.waves.some(isBusy) && (isActive(phase) || (isNews && phase === "failed"));
}

function ended(sync: SyncRecord, now: number): SyncRecord {
  return { ...sync, to: now, overlaps: sync.overlaps.map((overlap) => ({ ...overlap, to: overlap.to ?? now })) };
}

function opened(unit: UnitSummary, now: number, joinedLate: boolean): SyncRecord {
  return {
    unit: unit.id,
    uid: unit.instance?.uid,
    owner: ownerOf(unit),
    phase: "unknown",
    from: now,
    isPartial: unit.sync?.isPartial,
    joinedLate: joinedLate || undefined,
    attempts: [],
    waves: [],
    overlaps: [],
  };
}

/** Git may still define a unit that the cluster no longer has. */
function isDeleted(record: SyncRecord, unit: UnitSummary): boolean {
  return unit.instance ? unit.instance.isDeleting === true || isOfFormer(record, unit) : record.uid !== undefined;
}

/** Turns a series of Reports, live or simulated, into the record of each sync. */
export class SyncTracker {
  readonly #latest: Map<string, SyncRecord>;
  #units: ReadonlyMap<string, UnitSummary> | undefined;

  /** `latest` are the last records of an earlier run. */
  constructor(latest: readonly SyncRecord[] = []) {
    this.#latest = new Map(latest.map((sync) => [sync.unit, sync]));
  }

  /** The records that this Report began or changed. `unit` and `from` identify one. */
  follow(report: Report): SyncRecord[] {
    const { now } = report;
    const operators = readinessIn(report);
    const lost = new Set(report.clusters.flatMap(({ id, connection }) => (connection?.state === "lost" ? id : [])));
    const units = new Map(report.units().map((unit) => [unit.id, unit]));
    const changed: SyncRecord[] = [];
    const closed: SyncRecord[] = [];
    for (const unit of units.values()) {
      if (!unit.sync || lost.has(unit.cluster) || lost.has(clusterOf(unit.ref))) continue;
      const known = this.#latest.get(unit.id);
      if (unit === this.#units?.get(unit.id) && (known?.to !== undefined || !known?.overlaps.length)) continue;
      // A record is of one unit in one project. What becomes of the name after that must not change it.
      const wasDeleted = known && isDeleted(known, unit);
      const isPast = wasDeleted || (known?.owner && !isSameData(known.owner, ownerOf(unit)));
      if (known && isPast) {
        if (known.to === undefined) closed.push({ ...ended(known, now), wasDeleted: wasDeleted || undefined });
        this.#latest.delete(unit.id);
      }
      if (!unit.instance?.isDeleting && !unit.instance?.hasMoved)
        changed.push(...this.#follow(unit, report, operators));
    }
    for (const sync of this.#latest.values()) {
      if (units.has(sync.unit)) continue;
      if (sync.to === undefined) closed.push({ ...ended(sync, now), wasDeleted: true });
      this.#latest.delete(sync.unit);
    }
    for (const sync of changed) this.#latest.set(sync.unit, sync);
    this.#units = units;
    return [...closed, ...changed];
  }

  #follow(unit: UnitSummary, report: Report, operators: Readiness): SyncRecord[] {
    const { now } = report;
    const before = this.#units?.get(unit.id);
    const latest = this.#latest.get(unit.id);
    const resumes =
      latest?.to !== undefined &&
      now - latest.to < AFTERMATH_MS &&
      !isAnother(latest, unit) &&
      unit.waves.some(ranAhead);
    let open = latest?.to === undefined || (resumes && !before?.waves.some(ranAhead)) ? latest : undefined;
    const superseded =
      open && !onlyWaited(open) && !healsDuring(open, unit) && isAnother(open, unit) ? [ended(open, now)] : [];
    if (superseded.length > 0 || (!open && begins(unit, before, latest))) open = opened(unit, now, !this.#units);
    const next = open && advanced(open, unit, report, operators);
    return next && deltaOf(latest, next) ? [...superseded, next] : superseded;
  }
}
