import { groupBy, memoize, once } from "@/lib/base/collections";
import { isSameData } from "@/lib/base/same-data";
import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";
import { kindKey, refKey, unitId, type KindKey, type Ref } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import { resourcesOf, type Resource, type Unit } from "@/lib/model/unit";
import { inferNeeds, type Inference } from "../needs/infer-needs";
import { ChildLinks, linkedCopies } from "../structure/link-units";
import { structureOf, translate, type Structure } from "../structure/structure";
import { Translations } from "../structure/translation-cache";

/** What Git wants at one revision. Most changes ask little of it, so its indexes and needs are made on first use. */
export interface Side {
  estate: Estate;
  /** Parents first. */
  units: readonly Unit[];
  byId: ReadonlyMap<string, Unit>;
  translations: ReadonlyMap<string, Unit>;
  links: ChildLinks;
  ofKind(kind: KindKey): readonly Resource[];
  /** Every unit's resource for one object. */
  holding(ref: Ref): readonly Resource[];
  inference(): Inference;
}

/** The structure of a cluster that has converged at a revision: no need is open. */
export function convergedStructureOf({ units, inference, translations, links }: Side): Structure {
  const met = { needs: [], gaps: [], cycles: new Map(), hangs: new Map(), needsByUnit: new Map() };
  return structureOf({ ...inference(), ...met, units }, translations, links);
}

const UNIT_KINDS = ALL_CONTROLLERS.flatMap(({ unitKinds }) => unitKinds);

/** A live unit's inventory tells of the old revision alone, and would pass for a difference between the two. */
function withUnits(estate: Estate, units: RenderedUnit[]): Estate {
  const clusters = [...estate.clusters].map(([id, cluster]) => {
    const kinds = new Map([...cluster.kinds].filter(([kind]) => !UNIT_KINDS.includes(kind)));
    return [id, { ...cluster, kinds }] as const;
  });
  return { ...estate, clusters: new Map(clusters), rendering: estate.rendering && { ...estate.rendering, units } };
}

/** A unit that its parent has let go of is no root, though its file or its live object is still found. */
function withoutLeftovers(units: readonly RenderedUnit[], earlier: ReadonlyMap<string, RenderedUnit>): RenderedUnit[] {
  const leftovers = new Set<string>();
  return units.filter(({ ref, parent, definition }) => {
    const old = earlier.get(unitId(ref));
    const isLeftover = parent ? leftovers.has(parent) : old?.parent || (old?.definition.source && !definition.source);
    if (isLeftover) leftovers.add(unitId(ref));
    return !isLeftover;
  });
}

function sideOf(estate: Estate, cache: Translations): Side {
  const translations = translate(estate, cache);
  cache.settle();
  const units = [...linkedCopies([...translations.values()], estate, new Map()).values()];
  const links = new ChildLinks();
  links.pointAt(units);
  const byKind = once(() => groupBy(units.flatMap(resourcesOf), ({ kind }) => kind));
  const ofKind = (kind: KindKey) => byKind().get(kind) ?? [];
  const byRef = memoize((kind: KindKey) => groupBy(ofKind(kind), ({ ref }) => refKey(ref)));
  return {
    estate,
    units,
    byId: new Map(units.map((unit) => [unit.id, unit])),
    translations,
    links,
    ofKind,
    holding: (ref) => byRef(kindKey(ref)).get(refKey(ref)) ?? [],
    inference: once(() => inferNeeds(units, estate)),
  };
}

/** The two revisions. Without `to`, the second is empty. A unit that is the same in both is translated once. */
export function sidesOf(from: Estate, to: Estate | undefined): { before: Side; after: Side } {
  const byId = (units: readonly RenderedUnit[]) => new Map(units.map((unit) => [unitId(unit.ref), unit]));
  const oldUnits = from.rendering?.units ?? [];
  const newUnits = withoutLeftovers(to?.rendering?.units ?? [], byId(oldUnits));
  const latest = byId(newUnits);
  const shared = oldUnits.map((unit) => {
    const next = latest.get(unitId(unit.ref));
    return next && isSameData({ ...unit, revision: next.revision }, next) ? next : unit;
  });
  const estate = withUnits(to ?? from, newUnits);
  const cache = new Translations(estate);
  const after = sideOf(estate, cache);
  return { before: sideOf(to ? withUnits(from, shared) : from, to ? cache : new Translations(from)), after };
}
