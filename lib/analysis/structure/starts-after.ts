import { byIdentity } from "@/lib/base/collections";
import type { Resource, Unit } from "@/lib/model/unit";
import { holdersOf, lineageOf } from "@/lib/model/unit-tree";

/** The units that must be Ready before one can start, through its own `dependsOn` and that of the units around it. */
const awaitedBy = byIdentity((unit: Unit) => {
  const awaited = new Set<Unit>();
  const visit = ({ dependsOn }: Unit) => {
    for (const { unit: dependency, check } of dependsOn)
      if (dependency && (!check || check.proves === "readiness")) awaited.add(dependency);
  };
  lineageOf(unit).forEach(visit);
  for (const dependency of awaited) lineageOf(dependency).forEach(visit);
  return awaited;
});

/** Whether a unit lies behind a gate or a `dependsOn` that stays shut while a resource does not pass its check. */
function isHeldBackBy(unit: Unit, stuck: Resource, stopsItsStage: boolean): boolean {
  const places = unit.self ? holdersOf(unit.self) : [];
  for (const blocked of holdersOf(stuck)) {
    if (blocked !== stuck && (blocked.check.proves !== "readiness" || blocked.check.broken)) return false;
    const place = places.find((holder) => holder.unit === blocked.unit);
    if (place && place.wave.step > blocked.wave.step) return true;
    if (place && blocked === stuck && stopsItsStage)
      return stuck.unit.dryRun === "unit" || place.wave.step === stuck.wave.step;
    if (blocked.outsideUnitHealth && blocked !== stuck) return false;
    if (awaitedBy(unit).has(blocked.unit)) return true;
  }
  return false;
}

/** Whether a unit cannot start while a resource is refused for its kind, and so cannot be what brings that kind. */
export function startsOnlyAfter(unit: Unit, refused: Resource): boolean {
  // A failed dry run stops the whole stage, or the whole unit where one dry run covers that.
  return isHeldBackBy(unit, refused, !refused.skipsDryRun);
}

/** Whether `later` can apply nothing until `earlier` has started. */
export function waitsForStartOf(later: Unit, earlier: Unit): boolean {
  if ([later, ...awaitedBy(later)].some((unit) => lineageOf(unit).includes(earlier))) return true;
  const { self } = earlier;
  return self?.check.proves === "readiness" && !self.check.broken && isHeldBackBy(later, self, false);
}
