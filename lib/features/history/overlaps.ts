import { once } from "@/lib/base/collections";
import { refKey, unitId, type Ref } from "@/lib/model/ref";
import type { Report, UnitSummary, WaveSummary } from "@/lib/model/report";
import { traitsOf } from "@/lib/model/rule-traits";
import type { Overlap, SyncRecord } from "./model";
import { ownerOf } from "./ownership";

export const takesPart = ({ onlyOnFailure, state }: WaveSummary) => !onlyOnFailure || state !== "not-started";
export const ranAhead = ({ state }: WaveSummary) => state === "ran-ahead";

function earlyWavesIn(unit: UnitSummary, report: Report): (Omit<Overlap, "from"> & { since?: number })[] {
  const early = unit.waves.filter(ranAhead).map(({ id }) => id);
  const [firstEarly] = early;
  const detail = firstEarly === undefined ? undefined : report.detail(unit.id);
  if (!detail || firstEarly === undefined) return [];
  const leaking = unit.waves.filter(({ gate }) => gate?.leakingNow).map(({ id }) => id);
  return detail.findings
    .filter((finding) => traitsOf(finding).runsAhead && finding.severity !== "note")
    .flatMap(({ id, cause, causeUnit, reason, since }) => {
      const named = new Set(detail.nodes.filter((node) => node.findings.includes(id)).map((node) => node.wave));
      const wave = early.find((each) => named.has(each)) ?? (named.size === 0 ? firstEarly : undefined);
      if (wave === undefined) return [];
      const holder = [cause, causeUnit]
        .map((ref) => ref && report.units().find((each) => each.id === unitId(ref)))
        .find(Boolean);
      const gate = leaking.find((each) => named.has(each));
      const isUpgrade = reason === "upgrade" || undefined;
      return { id, cause, causeOwner: holder && ownerOf(holder), wave, gate, isUpgrade, since };
    });
}

/** Whether an operator is really ready, if that is known. */
export type Readiness = (operator: Ref, unit: string) => boolean | undefined;

export function readinessIn(report: Report): Readiness {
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

type Sides = Pick<Overlap, "id" | "wave" | "cause">;

/** One wave ahead of one operator is one overlap, though its finding gets a new id once a need is known. */
const isSame = (a: Sides, b: Sides) =>
  a.id === b.id || (a.wave === b.wave && !!a.cause && !!b.cause && refKey(a.cause) === refKey(b.cause));

export function nextOverlaps(sync: SyncRecord, unit: UnitSummary, report: Report, operators: Readiness): Overlap[] {
  const { now } = report;
  const present = earlyWavesIn(unit, report);
  const added = present
    .filter((one, index) => ![...sync.overlaps, ...present.slice(0, index)].some((known) => isSame(known, one)))
    .map(({ since = now, ...overlap }): Overlap => {
      const wave = sync.waves.find(({ id }) => id === overlap.wave);
      const gate = sync.waves.find(({ id }) => id === overlap.gate);
      // An old status looks done until the upgrade shows.
      if (overlap.isUpgrade) return { ...overlap, from: Math.min(now, Math.max(since, wave?.appliedAt ?? now)) };
      // If the operator broke only later, the wave was not ahead of it all along.
      const gateWasDone = gate?.states.slice(0, -1).some(({ state }) => state === "done");
      return { ...overlap, from: gateWasDone ? now : (wave?.appliedAt ?? now) };
    });
  return [...sync.overlaps, ...added].map((overlap) => {
    const isPresent = present.some((one) => isSame(one, overlap));
    const lasting = { ...overlap, to: undefined, becameReady: undefined };
    // The old version serves all through an upgrade, so only the finding tells when that is over.
    if (overlap.isUpgrade && isPresent) return lasting;
    const gate = unit.waves.find(({ id }) => id === overlap.gate);
    const isReady = (overlap.cause && operators(overlap.cause, unit.id)) ?? gate?.progress?.ready;
    // An operator that flaps was not ready at its first sign of life.
    if (overlap.to !== undefined) return isPresent && isReady === false ? lasting : overlap;
    if (isReady) return { ...overlap, to: now, becameReady: true };
    return isReady === undefined && !isPresent ? { ...overlap, to: now } : overlap;
  });
}
