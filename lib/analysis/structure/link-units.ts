import { addTo, memoize } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import { refKey, unitId } from "@/lib/model/ref";
import { resourcesOf, type Resource, type Unit, type Wave } from "@/lib/model/unit";
import { addInferredResources } from "./infer-resources";

/** The resource that defines a unit, and the unit which holds that resource. */
interface Holder {
  parent: Unit;
  resource: Resource;
}

/** How translations refer to one another. */
interface Tree {
  /** Parents first. */
  ordered: Unit[];
  holders: ReadonlyMap<Unit, Holder>;
  dependenciesOf: (translation: Unit) => (Unit | undefined)[];
}

/** Where units hold one another in a circle, it is cut above the one that the rendering started from. */
function treeOf(translations: readonly Unit[], { rendering }: Estate): Tree {
  const byRef = new Map(translations.map((unit) => [refKey(unit.ref), unit]));
  const unitKinds = new Set(translations.map((unit) => unit.ref.kind));
  const claims: [Unit, Holder][] = [];
  for (const parent of translations)
    for (const { resources } of parent.waves)
      for (const resource of resources) {
        const child = unitKinds.has(resource.ref.kind) ? byRef.get(refKey(resource.ref)) : undefined;
        if (child) claims.push([child, { parent, resource }]);
      }

  const tops = new Set(rendering?.units.flatMap(({ ref, parent }) => (parent ? [] : unitId(ref))));
  const holders = new Map<Unit, Holder>();
  const liesIn = (unit: Unit | undefined, outer: Unit): boolean =>
    unit !== undefined && (unit === outer || liesIn(holders.get(unit)?.parent, outer));
  for (const [child, holder] of claims.toSorted(([a], [b]) => Number(tops.has(a.id)) - Number(tops.has(b.id))))
    // A root that manages itself was there before its own first sync.
    if (!holders.has(child) && !liesIn(holder.parent, child)) holders.set(child, holder);

  const children = new Map<Unit, Unit[]>();
  for (const [child, holder] of claims) if (holders.get(child) === holder) addTo(children, holder.parent, child);
  const ordered = translations.filter((unit) => !holders.has(unit));
  for (const unit of ordered) for (const child of children.get(unit) ?? []) ordered.push(child);
  return { ordered, holders, dependenciesOf: ({ dependsOn }) => dependsOn.map(({ ref }) => byRef.get(refKey(ref))) };
}

/** The earlier copies that can stay: those whose parent and dependencies stay too, however remote. */
function reusableAmong(earlier: ReadonlyMap<Unit, Unit>, { ordered, holders, dependenciesOf }: Tree): Map<Unit, Unit> {
  const reusable = new Map<Unit, Unit>();
  const linkedTo = new Map<Unit, Unit[]>();
  const outdated = new Set<Unit>();
  for (const translation of ordered) {
    const [copy, holder, dependencies] = [
      earlier.get(translation),
      holders.get(translation),
      dependenciesOf(translation),
    ];
    for (const target of [holder?.parent, ...dependencies]) if (target) addTo(linkedTo, target, translation);
    const hasSameLinks =
      copy?.self?.origin === holder?.resource &&
      dependencies.every((target, index) => copy?.dependsOn[index]?.unit === (target && earlier.get(target)));
    if (copy && hasSameLinks) reusable.set(translation, copy);
    else outdated.add(translation);
  }
  for (const translation of outdated) {
    reusable.delete(translation);
    for (const follower of linkedTo.get(translation) ?? []) outdated.add(follower);
  }
  return reusable;
}

/** Spelled out, since V8 gives a spread copy a layout of its own, which halves the speed of all that reads it. */
function resourceIn(unit: Unit, wave: Wave, origin: Resource): Resource {
  return {
    ref: origin.ref,
    kind: origin.kind,
    version: origin.version,
    object: origin.object,
    source: origin.source,
    chart: origin.chart,
    unit,
    wave,
    rank: origin.rank,
    hook: origin.hook,
    skipsDryRun: origin.skipsDryRun,
    check: origin.check,
    outsideUnitHealth: origin.outsideUnitHealth,
    implicit: origin.implicit,
    hoistedFrom: origin.hoistedFrom,
    inferred: origin.inferred,
    origin,
    child: undefined,
  } satisfies Record<keyof Resource, unknown>;
}

function copyOf(translation: Unit, self: Resource | undefined): Unit {
  const dependsOn = translation.dependsOn.map((dependency) => ({ ...dependency }));
  const unit: Unit = Object.assign({}, translation, { self, dependsOn, waves: [] });
  for (const original of translation.waves) {
    const wave: Wave = Object.assign({}, original, { resources: [] });
    for (const origin of original.resources) wave.resources.push(resourceIn(unit, wave, origin));
    unit.waves.push(wave);
  }
  addInferredResources(unit);
  return unit;
}

/** Translations, each with its linked copy, parents first. A copy from `earlier` is taken wherever it still fits. */
export function linkedCopies(translations: readonly Unit[], estate: Estate, earlier: ReadonlyMap<Unit, Unit>) {
  const tree = treeOf(translations, estate);
  const reusable = reusableAmong(earlier, tree);
  const copies = new Map<Unit, Unit>();
  const byOrigin = memoize(
    (parent: Unit | undefined) => new Map(parent && resourcesOf(parent).map((one) => [one.origin, one])),
  );
  for (const translation of tree.ordered) {
    const holder = tree.holders.get(translation);
    const self = () => holder && byOrigin(copies.get(holder.parent)).get(holder.resource);
    copies.set(translation, reusable.get(translation) ?? copyOf(translation, self()));
  }
  for (const [translation, { dependsOn }] of copies) {
    const targets = reusable.has(translation) ? [] : tree.dependenciesOf(translation);
    for (const [index, target] of targets.entries())
      Object.assign(dependsOn[index] ?? {}, { unit: target && copies.get(target) });
  }
  return copies;
}

/**
 * Sets `Resource.child`. A unit is kept while its children are replaced, so this link alone differs among the
 * structures that share the unit, and is pointed at the one that is being read.
 */
export class ChildLinks {
  #units: readonly Unit[] = [];

  pointAt(units: readonly Unit[]): void {
    if (units === this.#units) return;
    for (const { self } of this.#units) if (self) self.child = undefined;
    for (const unit of units) if (unit.self) unit.self.child = unit;
    this.#units = units;
  }
}
