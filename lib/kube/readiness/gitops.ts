import { isRoutineSpell } from "./flux-progress";
import type { Readiness } from "@/lib/model/health";
import { conditionOf, flagAt, textAt, timeAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { byConditions } from "./conditions";
import { exists, follow } from "./lookup";
import { outlasts, PATIENCE, type Assessor } from "./subject";
import { because, isDown, reported, actually } from "./verdict";

const BY_HEALTH = new Map<string, Readiness>([
  ["Healthy", "ready"],
  ["Progressing", "progressing"],
  ["Missing", "progressing"],
  ["Degraded", "failed"],
]);

/** An Application's own word. The analysis goes on to judge it by its contents. */
export const assessApplication: Assessor = ({ object, ref }) => {
  const health = textAt(object, "status", "health", "status");
  if (!health) return actually(ref, "progressing", "has no status yet");
  const phase = textAt(object, "status", "operationState", "phase");
  if (phase === "Running" && health === "Healthy") {
    const since = timeAt(object, "status", "operationState", "startedAt");
    return actually(ref, "progressing", "is still syncing", { since });
  }
  const label = reported(ref, health);
  const since = timeAt(object, "status", "health", "lastTransitionTime");
  return actually(ref, BY_HEALTH.get(health) ?? "unknown", say`is ${label}`, { label, since });
};

/** Flux's units, sources and image objects, which all report `Ready`. */
export const assessFluxObject: Assessor = (subject) => {
  const { object, ref, cluster } = subject;
  // No controller looks at an OCI Helm repository.
  if (ref.kind === "HelmRepository" && textAt(object, "spec", "type") === "oci") return exists(subject);
  if (isRoutineSpell(object, cluster)) return actually(ref, "ready", "is reconciling again");
  const own = byConditions(subject, "Ready");
  if (flagAt(object, "spec", "suspend")) return { ...own, notice: say`${ref} is suspended` };
  if (!isDown(own)) return own;
  if (textAt(object, "status", "artifact", "revision")) {
    // Units go on applying the stored artifact while a newer one is being fetched.
    const notice = say`${ref} still serves its last artifact`;
    const ready = conditionOf(object, "Ready");
    const isRefused = ready?.status === "False" && ready.reason !== "Progressing";
    if (own.state === "failed" || (isRefused && outlasts(subject, ready.changedAt, PATIENCE.install)))
      return { ...own, state: "failed", wasReady: true, notice };
    return actually(ref, "ready", "has an artifact", { notice: say`${notice}, but ${own.summary}` });
  }
  const kind = textAt(object, "spec", "sourceRef", "kind");
  const name = textAt(object, "spec", "sourceRef", "name");
  if (ref.kind !== "HelmChart" || !kind || !name || kind === ref.kind) return own;
  return because(own, follow(cluster, `${ref.group}/${kind}`, ref.namespace, name, assessFluxObject));
};
