import type { Unit } from "@/lib/model/unit";
import type { Diagnostic } from "../rules/shared/rule";

const haveSameViewers = (a: Unit, b: Unit) =>
  a.project === b.project && a.namespace === b.namespace && a.ref.namespace === b.ref.namespace;

/**
 * The unit that holds a finding's cause, if it may be another tenant's. On a server with tenants, such a finding has
 * no say in that unit's state, or its viewers would learn how its consumers are doing.
 */
export function foreignCauseOf({ draft: { unit, culprit } }: Diagnostic): Unit | undefined {
  return unit && culprit && !haveSameViewers(unit, culprit.unit) ? culprit.unit : undefined;
}
