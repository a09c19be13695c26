import { once } from "@/lib/base/collections";
import type { Estate } from "@/lib/model/estate";
import { Live } from "@/lib/model/live";
import type { Unit } from "@/lib/model/unit";
import { translate } from "../structure/structure";
import type { Change, Revisions } from "./change";
import { compareUnits } from "./compare-units";
import { removalsOf } from "./removals";
import { sidesOf } from "./sides";

/** What happens to a cluster that has converged at `from`. Without `to`, its roots are deleted. */
export function findChange(from: Estate, to: Estate | undefined): Change {
  const withInventories = once(() => translate(from));
  const inventoried = (unit: Unit) => {
    const listed = to && from.clusters.size > 0 ? withInventories().get(unit.id) : undefined;
    return listed?.contents === "inventory" ? listed : undefined;
  };
  const live = new Live(from.clusters, from.now);
  const revisions: Revisions = { when: to ? "change" : "teardown", ...sidesOf(from, to), live, inventoried };
  const changed = compareUnits(revisions);
  const edits = new Map(changed.flatMap((unit) => unit.edits.map((edit) => [edit.resource, edit] as const)));
  return { ...revisions, changed, edits, ...removalsOf(revisions, changed, from.clusters) };
}
