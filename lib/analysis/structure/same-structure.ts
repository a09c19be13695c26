import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import type { Estate } from "@/lib/model/estate";

/** Every unit depends on these, so a change in them starts from nothing. */
export function hasSameSettings(a: Estate, b: Estate): boolean {
  return (
    a.config === b.config &&
    ALL_CONTROLLERS.every(({ name }) => a[name] === b[name]) &&
    a.clusters.size === b.clusters.size &&
    [...a.clusters.keys()].every((id) => b.clusters.has(id))
  );
}

/** Whether two estates differ in nothing but status and time. */
export function hasSameStructure(a: Estate, b: Estate): boolean {
  return (
    a.rendering === b.rendering && [...a.clusters].every(([id, one]) => b.clusters.get(id)?.structure === one.structure)
  );
}
