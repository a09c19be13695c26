import type { Meaning } from "@/lib/model/health";
import { isTroubled, type ReportedSummary, type UnitState } from "@/lib/model/report";
import type { Unit } from "@/lib/model/unit";
import type { Tracker } from "../status/cells";
import { reportedOf } from "../status/reported";

const isBetterThan = (means: Meaning, state: UnitState) =>
  means === "failed" || means === "missing" ? !isTroubled(state) : means !== "well" && state === "ready";

/** The controller's own words for a unit, with the reason wherever `state` is the better verdict. */
export function reportedSummaryOf(unit: Unit, state: UnitState, tracker: Tracker): ReportedSummary | undefined {
  const reported = tracker.read(reportedOf, unit);
  if (!reported) return undefined;
  const { health, sync, error, means, lag, revision, excuse, routine } = reported;
  const overruledBecause = !isBetterThan(means, state)
    ? undefined
    : state === "ignored"
      ? "wavegate.yaml ignores the finding."
      : state === "unknown" && !excuse
        ? "That is the last that was heard of it."
        : (excuse ?? routine);
  return { health, sync, error, means, lag, revision, overruledBecause };
}
