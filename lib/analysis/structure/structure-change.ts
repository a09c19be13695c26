import { failedItsDryRun } from "@/lib/controllers/argocd/tasks";
import { refusedId } from "@/lib/controllers/flux/refusal";
import { holdsObjects, type Coverage, type LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, valueAt } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { isSameData } from "@/lib/base/same-data";

const STATUS_ONLY: readonly string[] = [KIND.pod, KIND.replicaSet, KIND.event, KIND.endpointSlice];

/** They ask a controller to look again, and say nothing of what an object is. */
const WITHOUT_NUDGES = { "argocd.argoproj.io/refresh": undefined, "reconcile.fluxcd.io/requestedAt": undefined };

/** Labels, annotations and everything but the status and a requested sync; and the parts of a status that list what an object holds. */
function shapeOf(object: LiveObject): unknown[] {
  const { metadata, status } = object;
  // Autoscalers change the count all the time, and only "none" matters here.
  const spec = { ...fieldsAt(object, "spec"), replicas: valueAt(object, "spec", "replicas") === 0 };
  const members = (...path: string[]) =>
    itemsAt(status, ...path).map((item) => [item.kind, item.namespace, item.name, item.syncWave, item.requiresPruning]);
  const hooks = itemsAt(status, "operationState", "syncResult", "resources").filter((result) => result.hookType);
  return [
    [metadata.labels, { ...metadata.annotations, ...WITHOUT_NUDGES }],
    { ...object, spec, metadata: undefined, operation: undefined, status: undefined, verdicts: undefined },
    failedItsDryRun(object),
    refusedId(object),
    members("resources"),
    members("objectRefs"),
    hooks.map((hook) => [hook.kind, hook.name, hook.syncPhase]),
    itemsAt(status, "plan").map((step) => textAt(step, "resource", "name")),
    ["inventory", "installedCSV", "currentCSV", "currentRevision"].map((field) => valueAt(status, field)),
  ];
}

/** Whether a change can alter waves, needs or the order graph, and not merely the status drawn over them. */
export function changesStructure(before: LiveObject | undefined, after: LiveObject | undefined): boolean {
  const object = after ?? before;
  if (!object || STATUS_ONLY.includes(kindKeyOf(object))) return false;
  // The Jobs of a CronJob come and go all day, and no unit lists them.
  if (kindKeyOf(object) === KIND.job && object.metadata.ownerReferences?.length) return false;
  return !before || !after || !isSameData(shapeOf(before), shapeOf(after));
}

/** A watch that drops and comes back changes nothing that the structure was built from. */
export function coverageChangesStructure(before: Coverage | undefined, after: Coverage): boolean {
  return !before || !holdsObjects(before) || !holdsObjects(after) || !isSameData(before.namespaces, after.namespaces);
}
