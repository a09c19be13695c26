import type { Estate } from "@/lib/model/estate";
import type { Resource } from "@/lib/model/unit";
import { instanceFor } from "./settings/instance-for";
import { ASSUMED_VERSION, isAtLeast, type ArgoInstance } from "./settings/model";

/**
 * Whether an attempt still waits for this resource once a neighbour in its wave has been refused, and so cannot be
 * retried meanwhile. It does from 3.4: for hooks, and for everything in an Application that has several waves.
 */
export function isAwaitedAfterRefusal({ hook, unit }: Resource, { version }: ArgoInstance): boolean {
  return isAtLeast(version, 3, 4) && (hook === true || unit.waves.length > 1);
}

export function awaitsAfterRefusal(resource: Resource, estate: Estate) {
  const instance = instanceFor(estate.argocd, resource.unit.definition);
  if (!isAwaitedAfterRefusal(resource, instance)) return undefined;
  return { onlyFrom: instance.versionFrom === ASSUMED_VERSION ? "Argo CD 3.4" : undefined };
}
