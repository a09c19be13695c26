import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import { holdsObjects, type Coverage, type LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { imageNameOf } from "@/lib/kube/catalog/operators";
import { kindKeyOf } from "@/lib/model/ref";
import { isSameData } from "@/lib/base/same-data";

const STATUS_ONLY: readonly string[] = [KIND.pod, KIND.replicaSet, KIND.event, KIND.endpointSlice];

/** These annotations ask a controller to look again or count rollouts, and say nothing of what an object is. */
const UNREAD_ANNOTATIONS = Object.fromEntries(
  ["deployment.kubernetes.io/revision", ...ALL_CONTROLLERS.map((one) => one.refreshAnnotation)].map((key) => [
    key,
    undefined,
  ]),
);

/** The catalog knows an image by its name. Only a GitOps controller's own tag is read, for its version. */
function withoutImageTag(container: Fields): Fields {
  const image = textAt(container, "image");
  if (!image || ALL_CONTROLLERS.some(({ footprint }) => footprint.image.test(image))) return container;
  return { ...container, image: imageNameOf(image) };
}

function withoutImageTags(template: Fields | undefined): Fields | undefined {
  const spec = fieldsAt(template, "spec");
  if (!spec) return template;
  const untagged = (field: string) => itemsAt(spec, field).map(withoutImageTag);
  return {
    ...template,
    spec: { ...spec, containers: untagged("containers"), initContainers: untagged("initContainers") },
  };
}

function structuralMetadata({ metadata: { labels, annotations, ownerReferences } }: KubeObject): unknown {
  return [labels, { ...annotations, ...UNREAD_ANNOTATIONS }, ownerReferences];
}

/** Everything but the metadata, the status and a requested sync. */
function structuralSpec(object: KubeObject): unknown {
  const spec = fieldsAt(object, "spec");
  // Autoscalers change the count all the time, and only "none" matters here.
  const read = { ...spec, replicas: spec?.replicas === 0, template: withoutImageTags(fieldsAt(spec, "template")) };
  return { ...object, spec: read, metadata: undefined, operation: undefined, status: undefined, verdicts: undefined };
}

/** The parts of a status that list what an object holds or installs. */
function structuralStatus(object: KubeObject): unknown {
  const { status } = object;
  return [
    ALL_CONTROLLERS.map((controller) => controller.structuralStatus(object)),
    itemsAt(status, "objectRefs").map(({ kind, namespace, name }) => [kind, namespace, name]),
    itemsAt(status, "plan").map((step) => textAt(step, "resource", "name")),
    ["installedCSV", "currentCSV", "currentRevision"].map((field) => valueAt(status, field)),
  ];
}

const sameIn =
  (...parts: ((object: KubeObject) => unknown)[]) =>
  (a: KubeObject | undefined, b: KubeObject | undefined): boolean =>
    a === b || (a !== undefined && b !== undefined && parts.every((part) => isSameData(part(a), part(b))));

/** Whether two versions of an object agree in every field that the structure reads. */
export const hasSameShape = sameIn(structuralMetadata, structuralSpec, structuralStatus);

export const hasSameMetadata = sameIn(structuralMetadata);

/** Some changes to objects of these kinds leave `ClusterState.structure` as it is, whatever field they are in. */
export const TRANSIENT_KINDS: readonly string[] = [...STATUS_ONLY, KIND.job];

/** Whether a change can alter waves, needs or the order graph, and not merely the status drawn over them. */
export function changesStructure(before: LiveObject | undefined, after: LiveObject | undefined): boolean {
  const object = after ?? before;
  if (!object || STATUS_ONLY.includes(kindKeyOf(object))) return false;
  // The Jobs of a CronJob come and go all day, and no unit lists them.
  if (kindKeyOf(object) === KIND.job && object.metadata.ownerReferences?.length) return false;
  return !hasSameShape(before, after);
}

/** A watch that drops and comes back changes nothing that the structure was built from. */
export function coverageChangesStructure(before: Coverage | undefined, after: Coverage): boolean {
  return !before || !holdsObjects(before) || !holdsObjects(after) || !isSameData(before.namespaces, after.namespaces);
}
