import type { Estate } from "@/lib/model/estate";
import { unitId } from "@/lib/model/ref";

const idsOf = ({ rendering }: Estate) => rendering?.units.map(({ ref }) => unitId(ref)) ?? [];

const emptied = (estate: Estate): Estate => ({
  ...estate,
  rendering: estate.rendering && { ...estate.rendering, units: [], failures: [], unread: [] },
});

/**
 * Pairs the alternative roots of two revisions: by name, else by the units that they share. A root that only one
 * revision has is paired with an empty one.
 */
export function pairRoots(before: readonly Estate[], after: readonly Estate[]): [from: Estate, to: Estate][] {
  const namesake = (estate: Estate, among: readonly Estate[]) =>
    among.find(({ rendering }) => rendering?.name === estate.rendering?.name);
  const unpaired = new Set(before.filter((old) => !namesake(old, after)));
  const known = new Set(before.flatMap(idsOf));
  const pairs = after.flatMap((to): [Estate, Estate][] => {
    const ids = new Set(idsOf(to));
    const shared = (old: Estate) => idsOf(old).filter((id) => ids.has(id)).length;
    const likest = () =>
      [...unpaired].filter((old) => shared(old) > 0 || after.length === 1).sort((a, b) => shared(b) - shared(a))[0];
    const from = namesake(to, before) ?? likest();
    if (from) unpaired.delete(from);
    // Files that a parent has let go of are found as a root of their own.
    const isLeftover = !from && ids.size > 0 && [...ids].every((id) => known.has(id));
    return isLeftover ? [] : [[from ?? emptied(to), to]];
  });
  return [...pairs, ...[...unpaired].map((from): [Estate, Estate] => [from, emptied(from)])];
}
