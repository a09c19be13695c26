import { sourceRefOf } from "@/lib/controllers/flux/spec";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import type { LiveDefinitions } from "../../model/live-definitions";
import { urlsOfKind, withChart } from "../synced-urls";
import { hasChart, hasCurrentArtifact, REPOSITORY_KINDS } from "./source-status";

const ofFluxSource = (source: KubeObject) => (hasCurrentArtifact(source) ? [textAt(source, "spec", "url") ?? ""] : []);

/** A HelmRepository of type `oci` has no status, so a release that got its chart speaks for it. */
export function ofHelmRelease(release: KubeObject, ref: Ref, live: LiveDefinitions): string[] {
  const sourceRef = sourceRefOf(release, ref);
  const source = sourceRef && live.find(sourceRef)?.whole;
  if (!hasChart(release) || textAt(source, "spec", "type") !== "oci") return [];
  return withChart(textAt(source, "spec", "url"), textAt(release, "spec", "chart", "spec", "chart"));
}

export function syncedUrls(live: LiveDefinitions): string[] {
  return [
    ...urlsOfKind(live, KIND.helmRelease, (release, ref) => ofHelmRelease(release, ref, live)),
    ...REPOSITORY_KINDS.flatMap((kind) => urlsOfKind(live, kind, ofFluxSource)),
  ];
}
