import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";

export function hasSameClusters(a: Estate, b: Estate): boolean {
  return a.clusters.size === b.clusters.size && [...a.clusters.keys()].every((id) => b.clusters.has(id));
}

/** Whether two estates differ in nothing but status and time. */
export function hasSameStructure(a: Estate, b: Estate): boolean {
  return (
    a.rendering === b.rendering &&
    ALL_CONTROLLERS.every(({ name }) => a[name] === b[name]) &&
    a.config === b.config &&
    hasSameClusters(a, b) &&
    [...a.clusters].every(([id, cluster]) => b.clusters.get(id)?.structure === cluster.structure)
  );
}

/** The statuses and the time of `estate`, over the structure of an earlier one with the same clusters. */
export function withStructureOf(earlier: Estate, estate: Estate): Estate {
  const kept = [...estate.clusters].map(
    ([id, cluster]) => [id, { ...cluster, structure: (earlier.clusters.get(id) ?? cluster).structure }] as const,
  );
  return { ...earlier, now: estate.now, seen: estate.seen, clusters: new Map(kept) };
}
