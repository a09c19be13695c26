import { failedItsDryRun } from "../argocd/tasks";
import { refusedId } from "../flux/refusal";
import type { LiveObject } from "./cluster";
import { KIND } from "./kinds";
import { fieldsAt, itemsAt, textAt, valueAt } from "./kube";
import { kindKeyOf } from "./ref";

const STATUS_ONLY: readonly string[] = [KIND.pod, KIND.replicaSet, KIND.event, KIND.endpointSlice];

/** Labels, annotations and everything but the status; and the parts of a status that list what an object holds. */
function shapeOf(object: LiveObject): string {
  const { metadata, status } = object;
  // Autoscalers change the count all the time, and only "none" matters here.
  const spec = { ...fieldsAt(object, "spec"), replicas: valueAt(object, "spec", "replicas") === 0 };
  const members = (...path: string[]) =>
    itemsAt(status, ...path).map((item) => [item.kind, item.namespace, item.name, item.syncWave, item.requiresPruning]);
  const hooks = itemsAt(status, "operationState", "syncResult", "resources").filter((result) => result.hookType);
  return JSON.stringify([
    { ...object, metadata: [metadata.labels, metadata.annotations], spec, status: undefined, verdicts: undefined },
    failedItsDryRun(object),
    refusedId(object),
    members("resources"),
    members("objectRefs"),
    hooks.map((hook) => [hook.kind, hook.name, hook.syncPhase]),
    itemsAt(status, "plan").map((step) => textAt(step, "resource", "name")),
    ["inventory", "installedCSV", "currentCSV", "currentRevision"].map((field) => valueAt(status, field)),
  ]);
}

/** Whether a change can alter waves, needs or the order graph, and not merely the status drawn over them. */
export function changesStructure(before: LiveObject | undefined, after: LiveObject | undefined): boolean {
  const object = after ?? before;
  if (!object || STATUS_ONLY.includes(kindKeyOf(object))) return false;
  // The Jobs of a CronJob come and go all day, and no unit lists them.
  if (kindKeyOf(object) === KIND.job && object.metadata.ownerReferences?.length) return false;
  return !before || !after || shapeOf(before) !== shapeOf(after);
}
