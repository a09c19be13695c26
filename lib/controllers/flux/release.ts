import { itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import { DEFAULT_NAMESPACE } from "./kinds";

export function releaseNamespaceOf({ spec }: KubeObject, release: Ref): string {
  return textAt(spec, "targetNamespace") || release.namespace || DEFAULT_NAMESPACE;
}

/** The name of the Helm release, before helm-controller shortens a long one. */
export function releaseNameOf({ spec, metadata }: KubeObject): string {
  return textAt(spec, "releaseName") || [textAt(spec, "targetNamespace"), metadata.name].filter(Boolean).join("-");
}

export function skipsCrds({ spec }: KubeObject): boolean {
  return textAt(spec, "install", "crds") === "Skip";
}

/** With `chartRef` a HelmRelease names no chart; by convention the source's URL ends in it. */
export function chartNameOf(release: KubeObject, source: KubeObject | undefined): string {
  const path =
    textAt(itemsAt(release, "status", "history")[0], "chartName") ??
    textAt(release, "spec", "chart", "spec", "chart") ??
    textAt(source, "spec", "chart") ??
    textAt(source, "spec", "url") ??
    textAt(release, "spec", "chartRef", "name");
  return path?.split("/").findLast((segment) => segment && segment !== ".") ?? release.metadata.name;
}
