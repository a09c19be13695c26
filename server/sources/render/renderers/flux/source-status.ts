import { FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { fieldsAt, itemsAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import { refOf } from "@/lib/model/ref";

export const REPOSITORY_KINDS = [FLUX_KIND.gitRepository, FLUX_KIND.ociRepository, FLUX_KIND.helmRepository];

const conditionOf = (object: KubeObject, type: string) =>
  itemsAt(object, "status", "conditions").find((condition) => condition.type === type);

/** Whether the controller has looked at the unit's present spec, and has not refused its source. */
export function isSourceAccepted(unit: KubeObject): boolean {
  const { generation } = unit.metadata;
  // helm-controller waits for `dependsOn` before it looks at the source.
  if (unit.kind === "HelmRelease") return valueAt(unit, "status", "lastAttemptedGeneration") === generation;
  const ready = conditionOf(unit, "Ready");
  return ready !== undefined && ready.observedGeneration === generation && ready.reason !== "AccessDenied";
}

/** An artifact outlives a change of the URL, so it counts only if it was stored for the present spec. */
export function hasCurrentArtifact(source: KubeObject): boolean {
  const stored = conditionOf(source, "ArtifactInStorage") ?? conditionOf(source, "Ready");
  const generation = stored?.observedGeneration ?? valueAt(source, "status", "observedGeneration");
  const isCurrent = generation === undefined || generation === source.metadata.generation;
  return isCurrent && fieldsAt(source, "status", "artifact") !== undefined && stored?.status !== "False";
}

/** Whether helm-controller has had the chart of the release's present spec. */
export function hasChart(release: KubeObject): boolean {
  return (
    textAt(release, "status", "lastAttemptedRevision") !== undefined &&
    valueAt(release, "status", "lastAttemptedGeneration") === release.metadata.generation &&
    !["SourceNotReady", "ArtifactFailed"].includes(textAt(conditionOf(release, "Ready"), "reason") ?? "")
  );
}

/** Changes when a Flux object's status changes what a tenant may read. */
export function accessStateOf(object: KubeObject): unknown {
  if (!object.apiVersion.includes("toolkit.fluxcd.io/")) return false;
  const source = sourceRefOf(object, refOf(object));
  if (!source) return hasCurrentArtifact(object);
  return [
    source.namespace !== object.metadata.namespace && isSourceAccepted(object),
    object.kind === "HelmRelease" && hasChart(object),
  ];
}
