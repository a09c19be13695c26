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
