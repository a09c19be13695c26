import { contentsOf } from "@/lib/kube/catalog/contents";
import type { UnreadPart } from "@/lib/model/rendering";
import type { Unit } from "@/lib/model/unit";

/** The parts of a unit that could hold anything. */
export function unidentifiedParts(unit: Unit): UnreadPart[] {
  return unit.contents === "inventory"
    ? []
    : unit.unread.filter((part) => !part.dataOnly && !part.stale && !contentsOf(part));
}

/** Whether its name, or that of a part that was not read, says that it may hold any CRD. */
export function mayHoldCrds(unit: Unit): boolean {
  return isOpaque(unit) && [unit.ref, ...unidentifiedParts(unit)].some(({ name }) => /crd/i.test(name));
}

/** Whether a unit may hold resources that nothing is known of. */
export function isOpaque(unit: Unit): boolean {
  if (unit.contents === "inventory") return false;
  return (
    unit.failures.length > 0 ||
    unidentifiedParts(unit).length > 0 ||
    (unit.contents === "unread" && unit.unread.length === 0)
  );
}
