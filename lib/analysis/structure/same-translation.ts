import { isSameData } from "@/lib/base/same-data";
import type { KindKey } from "@/lib/model/ref";
import type { Resource, Unit, Wave } from "@/lib/model/unit";
import { hasSameMetadata, hasSameShape } from "./structure-change";

/** Compares every field that is not named, so that one which is added later counts without further ado. */
export function agreeBut<Value extends object>(a: Value, b: Value, skipped: readonly (keyof Value)[]): boolean {
  for (const key in a) if (a[key] !== b[key] && !skipped.includes(key) && !isSameData(a[key], b[key])) return false;
  for (const key in b) if (a[key] === undefined && b[key] !== undefined && !skipped.includes(key)) return false;
  return true;
}

export function pairwise<Item>(a: readonly Item[], b: readonly Item[], isSame: (a: Item, b: Item) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => isSame(item, b[index] as Item));
}

/**
 * Whether the analysis would make the same of two translations of a unit. They may differ in their revision, and in
 * the fields of their objects that the structure does not read.
 */
export function isSameTranslation(before: Unit, after: Unit, unitKinds: ReadonlySet<KindKey>): boolean {
  const isSameResource = (a: Resource, b: Resource) =>
    agreeBut(a, b, ["unit", "wave", "object"]) &&
    // The spec of an object that defines a unit is read as that unit's own definition.
    (unitKinds.has(a.kind) ? hasSameMetadata : hasSameShape)(a.object, b.object) &&
    before.missedWhenAbsent?.(a) === after.missedWhenAbsent?.(b);
  const isSameWave = (a: Wave, b: Wave) =>
    agreeBut(a, b, ["resources"]) && pairwise(a.resources, b.resources, isSameResource);
  return (
    before === after ||
    (agreeBut(before, after, ["waves", "definition", "repository", "missedWhenAbsent"]) &&
      hasSameShape(before.definition, after.definition) &&
      pairwise(before.waves, after.waves, isSameWave))
  );
}
