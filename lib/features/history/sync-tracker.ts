import { CONTROLLERS } from "@/lib/controllers/controllers";
import { once } from "@/lib/base/collections";
import { clusterOf, refKey, unitId, type Ref } from "@/lib/model/ref";
import type { Report, UnitSummary, WaveSummary } from "@/lib/model/report";
import { deltaOf } from "./delta";
import type { Overlap, SyncRecord, WaveRecord } from "./model";
import { traitsOf } from "@/lib/model/rule-traits";

/** A sync can retry for weeks. */
const MOST_ENTRIES = 120;

/** Keeps the start, which tells how it began, and the latest. */
function appended<Entry>(entries: Entry[], entry: Entry): Entry[] {
  return [...(entries.length < MOST_ENTRIES ? entries : entries.toSpliced(MOST_ENTRIES / 2, 1)), entry];
}

const takesPart = ({ onlyOnFailure, state }: WaveSummary) => !onlyOnFailure || state !== "not-started";
const isBusy = (wave: WaveSummary) => takesPart(wave) && wave.state !== "done" && wave.state !== "unknown";
const isActive = (phase?: SyncRecord["phase"]) => phase === "running" || phase === "retrying" || phase === "blocked";
const ranAhead = ({ state }: WaveSummary) => state === "ran-ahead";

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
    appliedAt: known?.appliedAt ?? (progress?.applied ? now : undefined),
    passedAt: progress?.passed
      ? (known?.passedAt ?? now)
      : progress?.applied && !wasOvertaken
        ? undefined
        : known?.passedAt,
    readyAt: progress?.ready ? (known?.readyAt ?? now) : progress?.applied ? undefined : known?.readyAt,
    states: kept.at(-1)?.state === state ? kept : appended(kept, { at: now, state }),
  };
}

function earlyWavesIn(unit: UnitSummary, report: Report): Omit<Overlap, "from">[] {
  const early = unit.waves.filter(ranAhead).map(({ id }) => id);
  const [firstEarly] = early;
  const detail = firstEarly === undefined ? undefined : report.detail(unit.id);
  if (!detail || firstEarly === undefined) return [];
  const leaking = unit.waves.filter(({ gate }) => gate?.leakingNow).map(({ id }) => id);
  return detail.findings
    .filter((finding) => traitsOf(finding).runsAhead && finding.severity !== "note")
    .flatMap(({ id, cause }) => {
      const named = new Set(detail.nodes.filter((node) => node.findings.includes(id)).map((node) => node.wave));
      const wave = early.find((each) => named.has(each)) ?? (named.size === 0 ? firstEarly : undefined);
      return wave === undefined ? [] : { id, cause, wave, gate: leaking.find((each) => named.has(each)) };
    });
}

/** Whether an operator is really ready, if that is known. */
type Readiness = (operator: Ref, unit: string) => boolean | undefined;

function readinessIn(report: Report): Readiness {
  const operators = once(() => new Map(report.operators().map(({ ref, ready }) => [refKey(ref), ready])));
  return (operator, unit) => {
    const key = refKey(operator);
    const known = operators().get(key);
    if (known !== undefined) return known;
    // An operator can also be a whole unit, such as a HelmRelease.
    const { nodes = [], outside = [] } = report.detail(unit) ?? {};
    const node = [...outside, ...nodes].find(({ ref }) => ref.name === operator.name && refKey(ref) === key);
    const state = node?.actual?.state ?? "unknown";
    if (state !== "unknown") return state === "ready";
    const waves = report.units().find(({ id }) => id === unitId(operator))?.waves;
    return waves?.length ? waves.filter(takesPart).every(({ progress }) => progress?.ready) : undefined;
  };
}

function nextOverlaps(sync: SyncRecord, unit: UnitSummary, report: Report, operators: Readiness): Overlap[] {
  const { now } = report;
  const present = earlyWavesIn(unit, report);
  const added = present
    .filter(({ id }) => !sync.overlaps.some((known) => known.id === id))
    .map((overlap): Overlap => {
      const wave = sync.waves.find(({ id }) => id === overlap.wave);
      const gate = sync.waves.find(({ id }) => id === overlap.gate);
      // If the operator broke only later, the wave was not ahead of it all along.
      const gateWasDone = gate?.states.slice(0, -1).some(({ state }) => state === "done");
      return { ...overlap, from: gateWasDone ? now : (wave?.appliedAt ?? now) };
    });
  return [...sync.overlaps, ...added].map((overlap) => {
    if (overlap.to !== undefined) return overlap;
    const gate = unit.waves.find(({ id }) => id === overlap.gate);
    const isReady = (overlap.cause && operators(overlap.cause, unit.id)) ?? gate?.progress?.ready;
    if (isReady) return { ...overlap, to: now, becameReady: true };
    return isReady === undefined && !present.some(({ id }) => id === overlap.id) ? { ...overlap, to: now } : overlap;
  });
}

/** While Flux waits for a dependency, it still names the revision before. */
const onlyWaited = ({ phase, waves }: SyncRecord) =>
  phase === "blocked" && waves.every(({ appliedAt }) => appliedAt === undefined);

function advanced(last: SyncRecord, unit: UnitSummary, report: Report, operators: Readiness): SyncRecord {
  const { now } = report;
  const { phase = "unknown", attempt: number = 1, startedAt, revision } = unit.sync ?? {};
  const sync = {
    ...last,
    phase,
    startedAt: last.startedAt ?? startedAt,
    revision: onlyWaited(last) ? revision : (last.revision ?? revision),
    attempts:
      number > (last.attempts.at(-1)?.number ?? 0) ? appended(last.attempts, { at: now, number }) : last.attempts,
    waves: unit.waves.filter(takesPart).map((wave) => nextWave(last, wave, now)),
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
    for (const unit of units.values()) {
      const before = this.#units?.get(unit.id);
      const latest = this.#latest.get(unit.id);
      let open = latest?.to === undefined ? latest : undefined;
      if (!unit.sync || lost.has(unit.cluster) || lost.has(clusterOf(unit.ref))) continue;
      if (unit === before && !open?.overlaps.length) continue;
      const isSuperseded = open !== undefined && !onlyWaited(open) && isAnother(open, unit);
      if (open && isSuperseded) changed.push(ended(open, now));
      if (isSuperseded || (!open && begins(unit, before, latest))) {
        const joinedLate = !this.#units || undefined;
        open = { unit: unit.id, phase: "unknown", from: now, joinedLate, attempts: [], waves: [], overlaps: [] };
      }
      const next = open && advanced(open, unit, report, operators);
      if (next && deltaOf(latest, next)) changed.push(next);
    }
    for (const sync of this.#latest.values()) {
      if (units.has(sync.unit)) continue;
      if (sync.to === undefined) changed.push(ended(sync, now));
      this.#latest.delete(sync.unit);
    }
    for (const sync of changed) if (units.has(sync.unit)) this.#latest.set(sync.unit, sync);
    this.#units = units;
    return changed;
  }
}
