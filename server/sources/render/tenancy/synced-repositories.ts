/** The repositories that a controller has read. A spec alone proves nothing, since anyone may name any URL. */
import { FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import type { KindKey, Ref } from "@/lib/model/ref";
import { withoutLastSlashes } from "@/server/base/network/git-url";
import { repositoryKey } from "@/server/base/network/network-policy";
import type { LiveDefinitions } from "../model/live-definitions";

const withChart = (url = "", chart?: string) => (chart ? [url, `${withoutLastSlashes(url)}/${chart}`] : [url]);

const conditionOf = (object: KubeObject, type: string) =>
  itemsAt(object, "status", "conditions").find((condition) => condition.type === type);

function ofApplication({ spec, status }: KubeObject): string[] {
  // Argo CD says Unknown when it could not read the sources that it compared.
  const hasCompared = ["Synced", "OutOfSync"].includes(textAt(status, "sync", "status") ?? "");
  const compared = hasCompared ? (fieldsAt(status, "sync", "comparedTo") ?? spec) : undefined;
  const result = fieldsAt(status, "operationState", "syncResult");
  return [compared, itemsAt(result, "resources").length > 0 ? result : undefined]
    .flatMap((holder) => [fieldsAt(holder, "source"), ...itemsAt(holder, "sources")])
    .flatMap((source) => withChart(textAt(source, "repoURL"), textAt(source, "chart")));
}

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

export function syncedRepositories(live: LiveDefinitions): Set<string> {
  const each = (kind: KindKey, urlsOf: (object: KubeObject, ref: Ref, live: LiveDefinitions) => string[]) =>
    live.ofKind(kind).flatMap(({ ref, manifest }) => urlsOf(live.find(ref)?.whole ?? manifest.object, ref, live));
  const sourceKinds = [FLUX_KIND.gitRepository, FLUX_KIND.ociRepository, FLUX_KIND.helmRepository];
  const urls = new Set([
    ...each(KIND.application, ofApplication),
    ...each(KIND.helmRelease, ofHelmRelease),
    ...sourceKinds.flatMap((kind) => each(kind, ofFluxSource)),
  ]);
  return new Set([...urls].flatMap((url) => repositoryKey(url) ?? []));
}
