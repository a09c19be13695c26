import type { View } from "@/lib/view/view";
import { rootsOf, coverageReportOfViews, unresolvedOf } from "@/lib/view/check-result";
import { coverageJson } from "@/lib/view/coverage";

export function planJson(alternatives: View[]) {
  const several = alternatives.length > 1;
  return {
    schemaVersion: 1,
    roots: rootsOf(alternatives),
    units: alternatives.flatMap((each) =>
      several ? each.plan().map((unit) => ({ ...unit, root: each.head().root })) : each.plan(),
    ),
    unresolved: unresolvedOf(alternatives),
    ...coverageJson(coverageReportOfViews(alternatives)),
  };
}
