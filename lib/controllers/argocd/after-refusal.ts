import type { Resource } from "@/lib/model/unit";
import { isAtLeast, type ArgoInstance } from "./settings/model";

/**
 * Whether an attempt still waits for this resource once a neighbour in its wave has been refused, and so cannot be
 * retried meanwhile. It does from 3.4: for hooks, and for everything in an Application that has several waves.
 */
export function isAwaitedAfterRefusal({ hook, unit }: Resource, { version }: ArgoInstance): boolean {
  return isAtLeast(version, 3, 4) && (hook === true || unit.waves.length > 1);
}
