import { KIND } from "@/lib/model/kinds";
import type { Resource } from "@/lib/model/unit";
import type { InferredNeed } from "../needs/need";

export function isAppliedFirst(first: Resource, second: Resource): boolean {
  if (first.unit !== second.unit || first.wave.step < 0) return false;
  if (first.wave.step !== second.wave.step) return first.wave.step < second.wave.step;
  return first.rank < second.rank;
}

/** Whether one server-side dry run covers both, so that neither exists when the other is tried. */
export function areDryRunTogether(a: Resource, b: Resource): boolean {
  return a.unit === b.unit && a.unit.dryRun === "step" && a.wave.step === b.wave.step;
}

/** Argo CD moves a CRD ahead of its resources, even one that the catalog stands in for. */
export function isHoisted({ type, consumer: { unit }, offers, moment }: InferredNeed): boolean {
  return (
    type === "crd" &&
    moment === "apply" &&
    offers.some(({ resource, event }) => event === "applied" && resource.kind === KIND.crd && resource.unit === unit)
  );
}

/** Whether the controller's order inside one unit meets the need, with no look at the graph. */
export function isMetByPlacement(need: InferredNeed): boolean {
  const { consumer, offers, moment } = need;
  // Nothing in the unit is applied before its one dry run.
  if (moment === "dry-run" && consumer.unit.dryRun === "unit") return false;
  return (
    isHoisted(need) ||
    offers.some(
      ({ resource, event }) =>
        event === "applied" &&
        isAppliedFirst(resource, consumer) &&
        (moment === "ready" || !areDryRunTogether(resource, consumer)),
    )
  );
}
