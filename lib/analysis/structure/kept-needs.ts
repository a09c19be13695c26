import { isSameData } from "@/lib/base/same-data";
import type { Resource } from "@/lib/model/unit";
import type { Need, Offer, Offers } from "../needs/need";
import { agreeBut, pairwise } from "./same-translation";
import { consumingUnit, type SolvedUnits, type Structure } from "./structure";

/**
 * Puts a unit's earlier needs in the place of its new ones where the two say the same, so that all that was worked out
 * from them is kept. A need of or on a `relinked` resource leads to other units than before, and is new.
 */
export function withKeptNeeds(solved: SolvedUnits, earlier: Structure, relinked: ReadonlySet<Resource>): SolvedUnits {
  const isSameResource = (a: Resource, b: Resource) => a === b && !relinked.has(a);
  const isSameOffer = (a: Offer, b: Offer) => isSameResource(a.resource, b.resource) && agreeBut(a, b, []);
  // Many needs share their offers, so each pair of lists is compared once.
  const matched = new Map<Offers, Offers>();
  function areSameOffers(before: Offers, after: Offers): boolean {
    if (matched.get(after) !== before && pairwise(before, after, isSameOffer)) matched.set(after, before);
    return matched.get(after) === before;
  }
  const isSameNeed = (before: Need, after: Need) =>
    isSameResource(before.consumer, after.consumer) &&
    before.type === after.type &&
    before.moment === after.moment &&
    before.strength === after.strength &&
    before.verdict === after.verdict &&
    before.quiet === after.quiet &&
    before.isConsumerStuck === after.isConsumerStuck &&
    before.registration === after.registration &&
    isSameData(before.wanted, after.wanted) &&
    areSameOffers(before.offers, after.offers);

  // A cycle is found by its need, which must therefore be the new one.
  const onCycles = new Set([...solved.cycles.keys(), ...solved.hangs.keys()].map(consumingUnit));
  const needsByUnit = new Map(solved.needsByUnit);
  for (const [unit, needs] of needsByUnit) {
    const before = earlier.needsOf(unit);
    if (!onCycles.has(unit) && pairwise(before, needs, isSameNeed)) needsByUnit.set(unit, before);
  }
  const queues = new Map([...needsByUnit].map(([unit, needs]) => [unit, needs.values()]));
  const needs = solved.needs.map((need) => queues.get(consumingUnit(need))?.next().value ?? need);
  return { ...solved, needs, needsByUnit };
}
