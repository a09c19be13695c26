import type { UnitSummary } from "@/lib/model/report";
import { SEVERITY_MARKS, UNIT_MARKS, type Mark } from "./marks";

/** A unit with no live state is marked by what a rebuild would meet. */
export function unitMark({ state, counts }: Pick<UnitSummary, "state" | "counts">): Mark {
  if (state === "planned" && counts.rebuild.error > 0) return SEVERITY_MARKS.error;
  if (state === "planned" && counts.rebuild.warning > 0) return SEVERITY_MARKS.warning;
  return UNIT_MARKS[state];
}
