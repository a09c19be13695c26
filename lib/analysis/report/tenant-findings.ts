import { addTo } from "@/lib/base/collections";
import type { Unit } from "@/lib/model/unit";
import { lineageOf } from "@/lib/model/unit-tree";
import type { Diagnostic } from "../rules/shared/rule";

/** The same for units that every access file shows to the same viewers. */
const viewersOf = (unit: Unit | undefined) => (unit ? `${unit.project} ${unit.namespace} ${unit.ref.namespace}` : "");

/** Sifts each tenant's findings beside those alone that are about units inside its own, or about no unit. */
export function keptByTenant(
  diagnostics: readonly Diagnostic[],
  sift: (diagnostics: readonly Diagnostic[]) => Diagnostic[],
): Diagnostic[] {
  const within = new Map<string, Diagnostic[]>();
  for (const diagnostic of diagnostics) {
    const { unit } = diagnostic.draft;
    for (const viewers of new Set(unit ? lineageOf(unit).map(viewersOf) : [""])) addTo(within, viewers, diagnostic);
  }
  const general = within.get("") ?? [];
  return [...within].flatMap(([viewers, own]) =>
    sift(viewers ? [...own, ...general] : diagnostics).filter(({ draft }) => viewersOf(draft.unit) === viewers),
  );
}

/**
 * The unit that holds a finding's cause, if it may be another tenant's. On a server with tenants, such a finding has
 * no say in that unit's state, or its viewers would learn how its consumers are doing.
 */
export function foreignCauseOf({ draft: { unit, culprit } }: Diagnostic): Unit | undefined {
  return unit && culprit && viewersOf(unit) !== viewersOf(culprit.unit) ? culprit.unit : undefined;
}
