/* Neither controller records when it passed a gate, so the time is bounded by what that left behind. */
import type { DeclaredOrder } from "@/lib/analysis/order/declared-order";
import { tracked, type Cell, type Tracker } from "@/lib/analysis/status/cells";
import { syncOf } from "@/lib/analysis/status/observation";
import { actualOfResource } from "@/lib/analysis/status/unit-actual";
import { CLOCK_SLACK_MS, createdAt, followsFrom } from "@/lib/analysis/status/upgrades";
import { writtenRef } from "@/lib/analysis/wording/written-ref";
import { byIdentity } from "@/lib/base/collections";
import type { SeenEarlyWave } from "@/lib/model/estate";
import { refKey } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";

const earliest = (times: (number | undefined)[], notBefore: number) =>
  times
    .filter((time) => time !== undefined)
    .filter((time) => time >= notBefore - CLOCK_SLACK_MS)
    .reduce<number | undefined>((least, time) => Math.min(least ?? time, time), undefined);

/** When a sync reached the wave of a resource that existed before. If nothing tells, the earliest that it can have. */
function reachedAt(later: Resource, tracker: Tracker): number | undefined {
  const { unit, wave } = later;
  const sync = tracker.read(syncOf, unit);
  const result = sync.results.get(later);
  if (!result || sync.startedAt === undefined) return undefined;
  const childStart = later.child && tracker.read(syncOf, later.child).startedAt;
  const endedThere = result.outcome === "refused" || ![...sync.results.keys()].some((one) => one.wave.step > wave.step);
  const end = (sync.attempt ?? 1) === 1 && endedThere ? sync.finishedAt : undefined;
  const latest = earliest([followsFrom(sync, childStart) ? childStart : undefined, end], sync.startedAt);
  if (latest !== undefined) return latest;
  return resourcesOf(unit)
    .filter((resource) => resource.wave.step < wave.step)
    .flatMap((resource) => {
      const { state, since } = tracker.read(actualOfResource, resource);
      // One that is not ready, or came right only later, did not hold the gate until then.
      const heldGate = state === "ready" && resource.check.proves === "readiness" && !resource.child;
      return [createdAt(resource.ref, tracker), heldGate ? since : undefined];
    })
    .reduce<number>((most, time) => Math.max(most, time ?? most), sync.startedAt);
}

/** When the later side of an order first went, at `notBefore` or after. Undefined if it has not gone since. */
export function wentAt(order: DeclaredOrder, consumer: Resource, notBefore: number, tracker: Tracker) {
  const { later, dependency } = order;
  if (dependency || !later) {
    const { startedAt } = tracker.read(syncOf, later?.child ?? consumer.unit);
    return earliest([createdAt(consumer.ref, tracker)], notBefore) ?? earliest([startedAt], notBefore);
  }
  const created = later.wave.resources.map(({ ref }) => createdAt(ref, tracker));
  return earliest(created, notBefore) ?? earliest([reachedAt(later, tracker)], notBefore);
}

const seenWaves = tracked(({ seen }) => seen.earlyWaves);

/** The early waves that were seen of a unit, and not of an earlier one with its name. */
export const seenWavesOf: Cell<Unit, SeenEarlyWave[]> = (unit, tracker) => {
  const ofName = [...tracker.read(seenWaves, undefined).values()].filter((wave) => wave.unit === unit.id);
  const born = ofName.length > 0 ? (createdAt(unit.ref, tracker) ?? 0) : 0;
  return ofName.filter(({ seenAt, since = seenAt }) => Math.max(seenAt, since) >= born);
};

const subjectsOf = byIdentity(({ subjects }: SeenEarlyWave) => new Set(subjects.map(refKey)));

/** The early waves in which a resource of `unit` was seen. */
export function seenAhead(unit: Unit, resource: Resource, tracker: Tracker): SeenEarlyWave[] {
  return tracker.read(seenWavesOf, unit).filter((wave) => subjectsOf(wave).has(refKey(writtenRef(resource))));
}
