import { contentsOf } from "../catalog/contents";
import type { UnreadPart } from "../model/rendering";
import type { Unresolved } from "../model/report";
import type { Unit } from "../model/unit";

export function unresolvedPart(part: UnreadPart, unit?: Unit): Unresolved {
  const standIn =
    unit?.contents === "inventory" ? "the cluster's own list stands in" : contentsOf(part) && "the catalog stands in";
  return {
    unit: unit?.ref,
    reason: standIn ? `${part.reason.replace(/\.$/, "")}; ${standIn}.` : part.reason,
    hint: part.hint,
    source: part.source ?? unit?.source,
  };
}

export function unresolvedIn(unit: Unit): Unresolved[] {
  if (!unit.assumed) return unit.unread.map((part) => unresolvedPart(part, unit));
  return [
    {
      unit: unit.ref,
      reason:
        "No Application in the repository applies these Applications. They carry waves, so Wavegate assumes that one does; applied any other way, their waves do nothing.",
      hint: "Commit the parent Application, or read the cluster with --context.",
    },
  ];
}
