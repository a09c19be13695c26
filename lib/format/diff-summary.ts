import type { RevisionDiff } from "@/lib/diff/diff-alternatives";
import type { GateChange, Place, ResourceChange } from "@/lib/diff/model";
import { countOf } from "@/lib/model/message";
import { describeRef } from "@/lib/model/ref";
import { fullName } from "./names";
import { tally } from "./severity";

/** A diff with the names of its two sides. */
export interface NamedDiff extends RevisionDiff {
  base: string;
  head: string;
}

function placeText({ unit, phase, wave }: Place, withUnit: boolean): string {
  return `${phase === "Sync" ? "wave" : phase} ${wave}${withUnit ? ` of ${describeRef(unit)}` : ""}`;
}

/** The resource, where it was and where it is. */
export function moveCells({ ref, before, after }: ResourceChange): [string, string, string] {
  const changesUnit = !before || !after || before.unitId !== after.unitId;
  return [fullName(ref), before ? placeText(before, changesUnit) : "", after ? placeText(after, true) : ""];
}

/** The gate, its verdict before and after, and why. */
export function gateCells({ place, label, before, after }: GateChange): [string, string, string, string] {
  const name = `${describeRef(place.unit)}, after ${label}`;
  return [name, before?.verdict ?? "no gate", after?.verdict ?? "no gate", after?.why ?? ""];
}

export function diffSummary({ units, resources, gates, findings }: RevisionDiff): string {
  const count = (items: unknown[], noun: string, verb: string) =>
    items.length > 0 && `${countOf(items.length, noun)} ${verb}`;
  const parts = [
    findings.new.length > 0 && `new: ${tally(findings.new)}`,
    findings.fixed.length > 0 && `fixed: ${tally(findings.fixed)}`,
    count(findings.changed, "finding", "changed"),
    count(resources.moved, "resource", "moved"),
    count(gates, "gate", "changed"),
    count(units.added, "unit", "added"),
    count(units.removed, "unit", "removed"),
    count(resources.added, "resource", "added"),
    count(resources.removed, "resource", "removed"),
  ];
  return parts.filter(Boolean).join("; ") || "no change in order or findings";
}
