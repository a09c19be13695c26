import { uniqueBy } from "@/lib/base/collections";
import { KIND } from "@/lib/model/kinds";
import { clusterOf, kindKey, refKey, type Ref } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Context } from "./context";
import { need, type InferredNeed, type Offers } from "./need";

/** A person applies it, or the generator that makes it, together with whatever it cannot start without. */
function isAppliedByHand({ self }: Unit): boolean {
  if (!self) return true;
  const parent = self.unit;
  return parent.assumed === true || (kindKey(parent.ref) === KIND.applicationSet && isAppliedByHand(parent));
}

const holdsItself = (unit: Unit, offers: Offers) =>
  offers.some(({ resource }) => lineageOf(resource.unit).includes(unit));

/** Nobody orders an Application after its project, or a unit after the generator of its source that lies beside it. */
function isRoutine(wanted: Ref, { unit }: Resource, offers: Offers): boolean {
  if (wanted.kind === "ExternalArtifact") return offers.some(({ resource }) => resource.unit === unit);
  return kindKey(wanted) === KIND.appProject;
}

/** What units cannot start without: a project, a source, values. One that no unit applies may come from outside. */
export function inputNeeds(units: readonly Unit[], contextOf: (cluster: string) => Context): InferredNeed[] {
  const appliedOffers = (wanted: Ref) =>
    contextOf(clusterOf(wanted)).inventory.offersOf(kindKey(wanted), wanted.namespace, wanted.name, "applied");
  // These were there before the first sync, whichever unit manages them afterwards.
  const seeded = new Set<string>();
  for (const unit of units.filter(isAppliedByHand))
    for (const wanted of unit.inputs) {
      const offers = appliedOffers(wanted);
      const isOwn = offers && holdsItself(unit, offers);
      if (isOwn || (!unit.self && kindKey(wanted) === KIND.appProject)) seeded.add(refKey(wanted));
    }
  const offersOf = (wanted: Ref) => {
    const offers = appliedOffers(wanted);
    const isThere = !offers || seeded.has(refKey(wanted)) || contextOf(clusterOf(wanted)).outside.bringsObject(wanted);
    return isThere ? undefined : offers;
  };

  const needs: InferredNeed[] = [];
  for (const unit of units) {
    const { self } = unit;
    if (!self) continue;
    for (const wanted of unit.inputs) {
      const offers = offersOf(wanted);
      if (offers) needs.push(need("input", self, "start", offers, { wanted, quiet: isRoutine(wanted, self, offers) }));
    }
    if (!self.check.awaitsReferences) continue;
    const ofGenerated = resourcesOf(unit).flatMap(({ child }) => child?.inputs ?? []);
    for (const wanted of uniqueBy(ofGenerated, refKey)) {
      const offers = offersOf(wanted);
      if (offers) needs.push(need("object", self, "ready", offers, { wanted, quiet: true }));
    }
  }
  return needs;
}
