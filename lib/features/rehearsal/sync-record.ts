import type { Overlap, SyncRecord, WaveRecord } from "../history/model";
import { groupBy } from "@/lib/base/collections";
import type { WaveState } from "@/lib/model/report";
import { waveId, type Resource, type Unit, type Wave } from "@/lib/model/unit";
import { API_NEEDS } from "@/lib/analysis/needs/need";
import { chosenProviderOf } from "@/lib/analysis/order/need-match";
import { NEVER } from "./clock";
import { ORIGIN } from "./frames/frames";
import { lostAt } from "./race";
import type { World } from "./world";
import { writtenRef } from "@/lib/analysis/wording/written-ref";

interface Head {
  wave: Wave;
  gate?: Wave;
  cause: Resource;
  from: number;
  to: number;
}

const stamp = (at: number) => (at === NEVER ? undefined : ORIGIN + at);
const latest = (times: number[]) => times.reduce((a, b) => Math.max(a, b), 0);
const earliest = (times: number[]) => times.reduce((a, b) => Math.min(a, b), NEVER);

/** The waves of a unit that went ahead of an operator which an order was declared for. */
function headStarts(unit: Unit, world: World): Head[] {
  const heads = world.script.structure.needs.flatMap((need): Head[] => {
    if (need.verdict === "guaranteed" || need.verdict === "deadlock" || !API_NEEDS.includes(need.type)) return [];
    const { offer, order } = chosenProviderOf(need);
    const mine = order?.later?.unit === unit ? order.later : need.consumer.unit === unit ? need.consumer : undefined;
    const from = mine && order?.providerFirst ? lostAt(world, need) : undefined;
    if (!mine || from === undefined) return [];
    const gate = order?.earlier?.unit === unit ? order.earlier.wave : undefined;
    const readyAt = earliest(need.offers.map(({ resource }) => world.resource(resource).ready.at));
    return [{ wave: mine.wave, gate, cause: offer.resource, from, to: Math.max(world.met(need.offers).at, readyAt) }];
  });
  // The CRDs and the workloads of one install are one cause, named after its operator.
  return [...groupBy(heads, ({ wave, cause }) => `${waveId(wave)} ${cause.unit.id}`).values()].map((alike) => ({
    ...alike.reduce((a, b) => (b.to > a.to ? b : a)),
    from: earliest(alike.map(({ from }) => from)),
  }));
}

function waveRecord(wave: Wave, unit: Unit, heads: readonly Head[], world: World, readyAtOf: ReadyAt): WaveRecord {
  const runs = wave.resources.map((resource) => world.resource(resource));
  const { attempts } = world.unit(unit);
  const appliedAt = earliest(runs.map(({ applied }) => applied.at));
  const passedAt = runs.length > 0 ? latest(runs.map(({ passed }) => passed.at)) : NEVER;
  const readyAt = runs.length > 0 ? latest(wave.resources.map(readyAtOf)) : NEVER;
  const failures = attempts.flatMap(({ failure }, index) => {
    const culprits = [...(failure?.refusals.map(({ resource }) => resource) ?? []), ...(failure?.unhealthy ?? [])];
    const to = attempts[index + 1]?.startedAt ?? NEVER;
    return failure && culprits.some((culprit) => culprit.wave === wave) ? { from: failure.at, to } : [];
  });
  const ahead = heads.filter((head) => head.wave === wave);
  const stateAt = (at: number): WaveState => {
    const covers = ({ from, to }: { from: number; to: number }) => from <= at && at < to;
    if (ahead.some(covers)) return "ran-ahead";
    if (failures.some(covers)) return "failed";
    if (at < appliedAt) return "not-started";
    return at < passedAt ? "waiting" : at < readyAt ? "passed-not-ready" : "done";
  };
  const changes = [appliedAt, passedAt, readyAt, ...[...failures, ...ahead].flatMap(({ from, to }) => [from, to])];
  const states = [...new Set(changes)]
    .filter((at) => at !== NEVER)
    .sort((a, b) => a - b)
    .map((at) => ({ at: ORIGIN + at, state: stateAt(at) }))
    .filter(({ state }, index, all) => state !== all[index - 1]?.state);
  const triedAt = earliest([appliedAt, ...failures.map(({ from }) => from)]);
  return {
    id: waveId(wave),
    label: wave.label,
    appliedAt: stamp(triedAt),
    passedAt: stamp(passedAt),
    readyAt: stamp(readyAt),
    states,
  };
}

type ReadyAt = (resource: Resource) => number;

/** A unit's simulated sync, as history would have recorded it. It lasts until `end`. */
export function syncRecordOf(unit: Unit, world: World, end: number): SyncRecord {
  const { attempts, gaveUpAt, finished } = world.unit(unit);
  const readyAtOf: ReadyAt = (resource) => {
    const inside = resource.child ? (world.script.units.get(resource.child)?.steps.flat() ?? []) : [];
    return latest([world.resource(resource).ready.at, ...inside.map(readyAtOf)]);
  };
  const heads = headStarts(unit, world);
  const overlaps = heads.map(({ wave, gate, cause, from, to }): Overlap => ({
    id: `${waveId(wave)} ${cause.unit.id}`,
    wave: waveId(wave),
    gate: gate && waveId(gate),
    cause: writtenRef(cause),
    from: ORIGIN + from,
    to: ORIGIN + Math.min(to, end),
    becameReady: to <= end,
  }));
  return {
    unit: unit.id,
    phase: finished.fired ? "succeeded" : gaveUpAt !== undefined ? "failed" : attempts.length > 0 ? "running" : "never",
    from: ORIGIN,
    to: ORIGIN + end,
    attempts: attempts.map(({ startedAt, number }) => ({ at: ORIGIN + startedAt, number })),
    waves: unit.waves
      .filter((wave) => !wave.onlyOnFailure)
      .map((wave) => waveRecord(wave, unit, heads, world, readyAtOf)),
    overlaps,
  };
}
