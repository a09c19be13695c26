import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { itemsAt, valueAt, type KubeObject } from "@/lib/model/kube";
import { refOf } from "@/lib/model/ref";

const readyOf = (object: KubeObject) => itemsAt(object, "status", "conditions").find(({ type }) => type === "Ready");

/** Whether the controller has looked at the unit's present spec, and has not refused its source. */
export function isSourceAccepted(unit: KubeObject): boolean {
  const { generation } = unit.metadata;
  // helm-controller waits for `dependsOn` before it looks at the source.
  if (unit.kind === "HelmRelease") return valueAt(unit, "status", "lastAttemptedGeneration") === generation;
  const ready = readyOf(unit);
  return ready !== undefined && ready.observedGeneration === generation && ready.reason !== "AccessDenied";
}

export function servesCharts(source: KubeObject): boolean {
  return ["HelmRepository", "OCIRepository"].includes(source.kind) && readyOf(source)?.status !== "False";
}

/** Changes when a Flux object's status changes what a tenant may read. */
export function accessStateOf(object: KubeObject): boolean {
  if (!object.apiVersion.includes("toolkit.fluxcd.io/")) return false;
  const source = sourceRefOf(object, refOf(object));
  return source && source.namespace !== object.metadata.namespace ? isSourceAccepted(object) : servesCharts(object);
}
