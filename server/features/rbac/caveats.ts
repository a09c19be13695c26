import type { Estate } from "@/lib/model/estate";
import { countOf } from "@/lib/model/message";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { UNIT_KINDS } from "@/server/sources/cluster/wanted";
import type { Read } from "./needed-reads";

/** Why the role may fall short. */
export function caveats(estates: readonly Estate[], reads: readonly Read[]): string[] {
  const guessed = reads.filter((read) => read.guessed).map(({ group, resource }) => `${resource}.${group}`);
  const unread = estates.flatMap(({ rendering }) => rendering?.units.flatMap((unit) => unit.unread) ?? []);
  const home = estates[0]?.clusters.get(HOME_CLUSTER);
  const hidden = UNIT_KINDS.filter((kind) => home?.kinds.get(kind)?.coverage.state === "forbidden");
  return [
    hidden.length > 0 && `warning: You may not list ${hidden.join(" or ")}, so the kinds that they name are left out.`,
    unread.length > 0 &&
      `note: ${countOf(unread.length, "source")} could not be read. Kinds that are named only there are left out.`,
    guessed.length > 0 && `note: No CRD was at hand, so these names follow convention: ${guessed.sort().join(", ")}.`,
  ].filter((line) => line !== false);
}
