import type { LiveObject } from "@/lib/model/cluster";
import type { Believed, Health } from "@/lib/model/health";
import { conditionOf, flagAt, numberAt } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { mention } from "@/lib/model/message";
import { clusterOf } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { kstatus, type KStatus } from "./kstatus";
import { expressionsFor, expressionsId, healthExpressionsOf } from "./expressions";
import { FLUX_UNIT_KINDS } from "./kinds";
import { isRoutineSpell } from "@/lib/kube/readiness/flux-progress";

const HEALTH: Record<KStatus["status"], Health> = {
  Current: "Healthy",
  InProgress: "Progressing",
  Terminating: "Progressing",
  Failed: "Degraded",
};

const WAITING_REASONS = ["DependencyNotReady", "SourceNotReady", "Progressing", "HealthCheckCanceled"];

function healthOfUnit(unit: LiveObject, live: Live): Health {
  const ready = conditionOf(unit, "Ready");
  const isCurrent =
    (numberAt(unit, "status", "observedGeneration") ?? unit.metadata.generation) === unit.metadata.generation;
  if ((ready?.status === "True" && isCurrent) || isRoutineSpell(unit, live)) return "Healthy";
  if (flagAt(unit, "spec", "suspend")) return "Suspended";
  return ready?.status !== "False" || WAITING_REASONS.includes(ready.reason ?? "") ? "Progressing" : "Degraded";
}

export function believedOf(resource: Resource, live: Live): Believed {
  const { ref, kind, unit, check } = resource;
  const text = (message: string | undefined) => (message ? [mention(ref, message)] : undefined);
  const holder = live.get(unit.ref);
  // Helm waits during an install or upgrade, and never looks again.
  const isReleased = unit.ref.kind === "HelmRelease" && holder && conditionOf(holder, "Ready")?.status === "True";
  const isUnit = FLUX_UNIT_KINDS.includes(kind);
  if (check.origin === "none" && !isUnit) return { health: "NoCheck", basis: "no-check", check: check.label };
  if (isReleased && !isUnit) return { health: "Healthy", basis: "reported", check: "Helm's wait at the last release" };

  const object = live.get(ref);
  if (!object) {
    const isAbsent = !resource.inferred && live.cluster(clusterOf(ref)).knows(kind, ref.namespace);
    return { health: isAbsent ? "Missing" : "Unknown", basis: isAbsent ? "built-in" : "unknown", check: check.label };
  }
  if (isUnit) {
    const message = text(conditionOf(object, "Ready")?.message?.split("\n", 1)[0]);
    return { health: healthOfUnit(object, live), basis: "reported", check: "Ready condition", message };
  }
  const expressions = check.origin === "custom" && expressionsFor(healthExpressionsOf(unit.definition), ref);
  if (expressions) {
    const answer = object.verdicts?.[expressionsId(expressions)];
    const basis = answer?.health ? "script" : "unknown";
    return { health: answer?.health ?? "Unknown", basis, check: check.label, message: text(answer?.message) };
  }
  const { status, message } = kstatus(object, (since, milliseconds) => live.hasLasted(since, milliseconds));
  return { health: HEALTH[status], basis: "built-in", check: check.label, message: text(message) };
}
