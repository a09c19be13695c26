import { contentsOf } from "@/lib/kube/catalog/contents";
import { listSome } from "@/lib/model/names";
import { describeRef } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";
import type { Reading, Unresolved } from "@/lib/model/report";
import type { Unit } from "@/lib/model/unit";
import { isOpaque } from "../order/unread-units";

const STAND_INS = { inventory: "the cluster's own list stands in", catalog: "the catalog stands in" };

export function unresolvedPart(part: UnreadPart, unit?: Unit): Unresolved {
  const standIn = unit?.contents === "inventory" ? "inventory" : contentsOf(part) && "catalog";
  return {
    unit: unit?.ref,
    reason: standIn ? `${part.reason.replace(/\.$/, "")}; ${STAND_INS[standIn]}.` : part.reason,
    hint: part.hint,
    standIn,
    minor: part.dataOnly || part.stale || undefined,
    missingProgram: part.missingProgram,
    source: part.source ?? unit?.source,
  };
}

export function readingOfUnit(unit: Unit): Reading {
  if (unit.assumed) return "assumed";
  if (unit.contents === "inventory") return "read";
  if (unit.failures.length > 0) return "broken";
  if (isOpaque(unit)) return "unread";
  if (unit.unread.some(contentsOf)) return "catalog";
  return unit.contents === "unread" ? "unread" : "read";
}

function leftOutOf({ ref, source, leftOut = [] }: Unit): Unresolved[] {
  if (leftOut.length === 0) return [];
  const names = leftOut.map((each) => describeRef(each) + (each.namespace ? ` in ${each.namespace}` : ""));
  const reason = `Left out, as not known to be within the unit's project or namespace: ${listSome(names, 5)}.`;
  return [{ unit: ref, reason, minor: true, source }];
}

export function unresolvedIn(unit: Unit): Unresolved[] {
  if (!unit.assumed) return [...unit.unread.map((part) => unresolvedPart(part, unit)), ...leftOutOf(unit)];
  return [
    {
      unit: unit.ref,
      reason:
        "No Application in the repository applies these Applications. They carry waves, so Wavegate assumes that one does; applied any other way, their waves do nothing.",
      hint: "Commit the parent Application, or read the cluster with --context.",
    },
  ];
}
