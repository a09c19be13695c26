import type { Need } from "@/lib/analysis/needs/need";
import type { Structure } from "@/lib/analysis/structure/structure";
import { byIdentity } from "@/lib/base/collections";
import type { Resource, Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";

/** Given a unit's needs: the units without which it cannot apply all that it holds, and the units around those. */
const suppliersOf = byIdentity((needs: readonly Need[]) => {
  const suppliers = new Set<Unit>();
  for (const { type, strength, offers } of needs) {
    const isForAnObject = type !== "depends-on" && type !== "wait";
    const [{ resource }] = offers;
    if (isForAnObject && strength === "hard" && offers.every((offer) => offer.resource.unit === resource.unit))
      suppliers.add(resource.unit);
  }
  return new Set([...suppliers].flatMap(lineageOf));
});

/** Whether the units around a provider, and not around its consumer, need something from the consumer's unit. */
export function needsInTurn(provider: Resource, consumer: Resource, structure: Structure): boolean {
  const aroundConsumer = lineageOf(consumer.unit);
  if (lineageOf(provider.unit).includes(consumer.unit)) return false;
  return lineageOf(provider.unit)
    .filter((unit) => !aroundConsumer.includes(unit))
    .some((unit) => suppliersOf(structure.needsOf(unit)).has(consumer.unit));
}
