import { unitId } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import type { Steps } from "@/lib/base/steps";
import { diagnoseInSteps } from "./diagnostics";
import type { Pass } from "../status/cells";
import { healthChecks, unitPlan } from "./listings";
import { unitSummary } from "./unit-summary";

/**
 * Works out, a unit at a time, all that an overview of the pass will ask for. What an `earlier` Report says just the
 * same is taken over from it, so that viewers and history find no change there.
 */
export function* reportInSteps(pass: Pass, earlier: Report): Steps<void> {
  yield* diagnoseInSteps(pass);
  const summaries = new Map(earlier.units().map((summary) => [summary.id, summary]));
  const plans = new Map(earlier.plan().map((plan) => [unitId(plan.ref), plan]));
  for (const unit of pass.structure.units) {
    pass.prefer(unitSummary, unit, summaries.get(unit.id));
    pass.prefer(unitPlan, unit, plans.get(unit.id));
    yield;
  }
  pass.read(healthChecks, undefined);
}
