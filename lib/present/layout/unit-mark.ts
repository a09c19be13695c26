import type { UnitSummary } from "@/lib/model/report";
import { markOf, SEVERITY_MARKS, UNIT_MARKS, type Mark } from "@/lib/view/marks";

const NOT_FULLY_READ = markOf("unknown", "not fully read");
/** Not green, which would say that it runs. */
const NO_FAULT = markOf("idle", "no fault found", "check");

/** A unit with no live state is marked by what a rebuild would meet. */
export function unitMark({ state, counts, headline }: UnitSummary<string>): Mark {
  if (state !== "planned") return UNIT_MARKS[state];
  if (counts.rebuild.error > 0) return SEVERITY_MARKS.error;
  if (counts.rebuild.warning > 0) return SEVERITY_MARKS.warning;
  return headline.tone === "unknown" ? NOT_FULLY_READ : NO_FAULT;
}

export const isAlarming = ({ tone }: Mark) => tone === "bad" || tone === "warn";
