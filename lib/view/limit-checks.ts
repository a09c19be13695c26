import { groupBy } from "@/lib/base/collections";
import { kindKey } from "@/lib/model/ref";
import type { HealthCheckUse, UnitDetail } from "@/lib/model/report";

const keyOf = ({ controller, kind, check }: Pick<HealthCheckUse, "controller" | "kind" | "check">) =>
  `${controller} ${kind} ${check.label}`;

/** The checks in force for the viewer's own resources, counted over those alone. */
export function limitChecks(uses: readonly HealthCheckUse[], details: readonly UnitDetail[]): HealthCheckUse[] {
  const checked = details.flatMap(({ unit: { controller }, nodes }) =>
    nodes.flatMap(({ ref, check, unit, inferred }) =>
      inferred ? [] : { controller, kind: kindKey(ref), check, unit },
    ),
  );
  const byKey = groupBy(checked, keyOf);
  const whole = new Set(details.flatMap(({ unit }) => (unit.isPart ? [] : unit.id)));
  return uses.flatMap((use) => {
    const own = byKey.get(keyOf(use));
    if (!own) return [];
    const gates = use.gates.filter((unit) => whole.has(unit)).sort();
    return { ...use, check: own[0].check, resources: own.length, gates };
  });
}
