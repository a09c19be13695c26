import type { Removals } from "@/lib/model/controller";
import { conditionOf } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import type { Resource, Unit } from "@/lib/model/unit";

function outlives({ object }: Resource): boolean {
  const marks = { ...object?.metadata.labels, ...object?.metadata.annotations };
  return marks["kustomize.toolkit.fluxcd.io/prune"] === "disabled" || marks["helm.sh/resource-policy"] === "keep";
}

/** Flux forgets an object as soon as it has asked for its deletion, so nothing is listed as pruned. */
export function fluxRemovals({ ref }: Unit, live: Live): Removals {
  const object = live.get(ref);
  const hasFailed = object && conditionOf(object, "Ready")?.reason === "UninstallFailed";
  return { pruned: [], outlives, knownAs: hasFailed ? "uninstall-fails" : undefined };
}
