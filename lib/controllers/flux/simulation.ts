import { parseDuration } from "@/lib/base/duration";
import { textAt } from "@/lib/model/kube";
import type { Simulation } from "@/lib/model/simulation";
import type { Unit } from "@/lib/model/unit";
import { expressionsFor, expressionsId, healthExpressionsOf } from "./expressions";
import { fluxStatus } from "./simulated-status";

const SECOND = 1000;

function timeoutOf({ definition: { kind, spec } }: Unit): number {
  const duration = (...path: string[]) => parseDuration(textAt(spec, ...path));
  if (kind !== "Kustomization") return duration("install", "timeout") ?? duration("timeout") ?? 300 * SECOND;
  return Math.max(30 * SECOND, duration("timeout") ?? (duration("interval") ?? 600 * SECOND) - 30 * SECOND);
}

export const simulation: Simulation = {
  paceOf: (unit) => ({
    stepDelay: 0,
    timeout: timeoutOf(unit),
    dependencyPoll: (unit.ref.kind === "ResourceSet" ? 5 : 30) * SECOND,
    // A missing ConfigMap or Secret fails a Kustomization's build, which is then retried.
    inputPoll: ({ group }) => (unit.ref.kind === "Kustomization" && group === "" ? unit.retry.baseMs : 0),
    checksInAttempt: true,
  }),
  statusOf: fluxStatus,
  scriptAnswers({ ref, check, unit }, hasPassed) {
    const expressions = check.origin === "custom" && expressionsFor(healthExpressionsOf(unit.definition), ref);
    return expressions
      ? { [expressionsId(expressions)]: { health: hasPassed ? "Healthy" : "Progressing" } }
      : undefined;
  },
};
