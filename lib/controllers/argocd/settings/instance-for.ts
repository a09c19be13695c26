import { RE2JS } from "re2js";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { matchesGlob } from "./glob";
import type { ArgoInstance, ArgoSettings } from "./model";

/** `application.namespaces` takes globs, and regular expressions between slashes. */
export function admits(pattern: string, namespace: string): boolean {
  const expression = /^\/(.+)\/$/.exec(pattern)?.[1];
  if (expression === undefined) return matchesGlob(pattern, namespace);
  try {
    return RE2JS.compile(expression).matcher(namespace).find();
  } catch {
    return false;
  }
}

/** The installation that syncs an Application or ApplicationSet. */
export function instanceFor({ instances }: ArgoSettings, application: KubeObject): ArgoInstance {
  if (instances.length === 1) return instances[0];
  const { namespace = "" } = application.metadata;
  const installedIn = (wanted?: string) => instances.find((instance) => wanted && instance.namespace === wanted);
  return (
    installedIn(textAt(application, "status", "controllerNamespace")) ??
    installedIn(namespace) ??
    instances.find((instance) => instance.applicationNamespaces.some((pattern) => admits(pattern, namespace))) ??
    instances[0]
  );
}
