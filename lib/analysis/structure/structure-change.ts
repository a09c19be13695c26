import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import { holdsObjects, type Coverage, type LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, valueAt } from "@/lib/model/kube";
import { kindKeyOf } from "@/lib/model/ref";
import { isSameData } from "@/lib/base/same-data";

const STATUS_ONLY: readonly string[] = [KIND.pod, KIND.replicaSet, KIND.event, KIND.endpointSlice];

const WITHOUT_REFRESH_REQUESTS = Object.fromEntries(ALL_CONTROLLERS.map((one) => [one.refreshAnnotation, undefined]));

/** Labels, annotations and everything but the status and a requested sync; and the parts of a status that list what an object holds. */
function shapeOf(object: LiveObject): unknown[] {
  const { metadata, status } = object;
  // Autoscalers change the count all the time, and only "none" matters here.
  const spec = { ...fieldsAt(object, "spec"), replicas: valueAt(object, "spec", "replicas") === 0 };
  return [
    [metadata.labels, { ...metadata.annotations, ...WITHOUT_REFRESH_REQUESTS }],
    { ...object, spec, metadata: undefined, operation: undefined, status: undefined, verdicts: undefined },
    ALL_CONTROLLERS.map((controller) => controller.structuralStatus(object)),
    itemsAt(status, "objectRefs").map(({ kind, namespace, name }) => [kind, namespace, name]),
    itemsAt(status, "plan").map((step) => textAt(step, "resource", "name")),
    ["installedCSV", "currentCSV", "currentRevision"].map((field) => valueAt(status, field)),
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
