import { FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import type { LiveDefinitions } from "../../model/live-definitions";
import { urlsOfKind, withChart } from "../synced-urls";

const conditionOf = (object: KubeObject, type: string) =>
  itemsAt(object, "status", "conditions").find((condition) => condition.type === type);

/** An artifact outlives a change of the URL, so it counts only if it was stored for the present spec. */
function ofFluxSource(source: KubeObject): string[] {
  const stored = conditionOf(source, "ArtifactInStorage") ?? conditionOf(source, "Ready");
  const generation = stored?.observedGeneration ?? valueAt(source, "status", "observedGeneration");
  const isCurrent = generation === undefined || generation === source.metadata.generation;
  const hasArtifact = fieldsAt(source, "status", "artifact") !== undefined && stored?.status !== "False";
  return hasArtifact && isCurrent ? [textAt(source, "spec", "url") ?? ""] : [];
}

/** A HelmRepository of type `oci` has no status, so a release that got its chart speaks for it. */
function ofHelmRelease(release: KubeObject, ref: Ref, live: LiveDefinitions): string[] {
  const sourceRef = sourceRefOf(release, ref);
  const source = sourceRef && live.find(sourceRef)?.whole;
  const hasChart =
    textAt(release, "status", "lastAttemptedRevision") !== undefined &&
    valueAt(release, "status", "lastAttemptedGeneration") === release.metadata.generation &&
    !["SourceNotReady", "ArtifactFailed"].includes(textAt(conditionOf(release, "Ready"), "reason") ?? "");
  if (!hasChart || textAt(source, "spec", "type") !== "oci") return [];
  return withChart(textAt(source, "spec", "url"), textAt(release, "spec", "chart", "spec", "chart"));
}

export function syncedUrls(live: LiveDefinitions): string[] {
  const sourceKinds = [FLUX_KIND.gitRepository, FLUX_KIND.ociRepository, FLUX_KIND.helmRepository];
  return [
    ...urlsOfKind(live, KIND.helmRelease, (release, ref) => ofHelmRelease(release, ref, live)),
    ...sourceKinds.flatMap((kind) => urlsOfKind(live, kind, ofFluxSource)),
  ];
}
