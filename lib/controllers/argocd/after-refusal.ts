import type { Estate } from "@/lib/model/estate";
import type { Resource } from "@/lib/model/unit";
import { instanceFor } from "./settings/instance-for";
import { ASSUMED_VERSION, isAtLeast } from "./settings/model";

/** Argo CD waits from 3.4: for hooks, and for everything in an Application that has several waves. */
export function awaitsAfterRefusal({ hook, unit }: Resource, estate: Estate) {
  const { version, versionFrom } = instanceFor(estate.argocd, unit.definition);
  if (!isAtLeast(version, 3, 4) || (!hook && unit.waves.length <= 1)) return undefined;
  return { onlyFrom: versionFrom === ASSUMED_VERSION ? "Argo CD 3.4" : undefined };
}
