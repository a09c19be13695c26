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

/** Whether a unit cannot start while a resource is refused for its kind, and so cannot be what brings that kind. */
export function startsOnlyAfter(unit: Unit, refused: Resource): boolean {
  const places = unit.self ? holdersOf(unit.self) : [];
  for (const blocked of holdersOf(refused)) {
    if (blocked !== refused && (blocked.check.proves !== "readiness" || blocked.check.broken)) return false;
    const place = places.find((holder) => holder.unit === blocked.unit);
    if (place && place.wave.step > blocked.wave.step) return true;
    // The failed dry run stops the whole stage, or with Argo CD the whole unit.
    if (place && blocked === refused && !refused.skipsDryRun)
      return refused.unit.dryRun === "unit" || place.wave.step === refused.wave.step;
    if (blocked.outsideUnitHealth && blocked !== refused) return false;
    if (awaitedBy(unit).has(blocked.unit)) return true;
  }
  return false;
}
