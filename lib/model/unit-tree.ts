import { refKey } from "./ref";
import type { Resource, Unit } from "./unit";

/** The unit, its parent, and so on up. */
export function lineageOf(unit: Unit): Unit[] {
  const lineage = [unit];
  for (let parent = unit.self?.unit; parent; parent = parent.self?.unit) lineage.push(parent);
  return lineage;
}

/** The resource, and the units around it as resources of their parents. */
export function holdersOf(resource: Resource): Resource[] {
  const holders = [resource];
  for (let holder = resource.unit.self; holder; holder = holder.unit.self) holders.push(holder);
  return holders;
}

function childrenOf(unit: Unit): Unit[] {
  const children: Unit[] = [];
  for (const { resources } of unit.waves) for (const { child } of resources) if (child) children.push(child);
  return children;
}

/**
 * Joins units to the resources that define them and to their dependencies. Returns them with parents first. Where
 * units hold one another in a circle, it is cut above the one among `tops`, by id.
 */
export function linkUnits(units: readonly Unit[], tops: ReadonlySet<string>): Unit[] {
  const byRef = new Map(units.map((unit) => [refKey(unit.ref), unit]));
  const unitKinds = new Set(units.map((unit) => unit.ref.kind));
  const holdings: [Resource, Unit][] = [];
  for (const unit of units) {
    for (const dependency of unit.dependsOn) dependency.unit = byRef.get(refKey(dependency.ref));
    for (const wave of unit.waves)
      for (const resource of wave.resources) {
        const child = unitKinds.has(resource.ref.kind) ? byRef.get(refKey(resource.ref)) : undefined;
        if (child) holdings.push([resource, child]);
      }
  }
  for (const [resource, child] of holdings.sort(([, a], [, b]) => Number(tops.has(a.id)) - Number(tops.has(b.id)))) {
    // A root that manages itself was there before its own first sync.
    if (child.self || lineageOf(resource.unit).includes(child)) continue;
    resource.child = child;
    child.self = resource;
  }
  const ordered = units.filter((unit) => !unit.self);
  for (const unit of ordered) for (const child of childrenOf(unit)) ordered.push(child);
  return ordered;
}
