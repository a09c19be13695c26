import { argocd } from "./argocd/controller";
import { flux } from "./flux/controller";
import type { KnownCluster } from "@/lib/model/config";
import type { Controller, Destination } from "@/lib/model/controller";
import type { KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, kindKeyOf } from "@/lib/model/ref";
import type { ControllerName } from "@/lib/model/unit";

export const CONTROLLERS: Record<ControllerName, Controller> = { argocd, flux };

export const ALL_CONTROLLERS: readonly Controller[] = Object.values(CONTROLLERS);

/** Gives undefined for an object that defines no unit. */
export function controllerOf(definition: KubeObject): Controller | undefined {
  const kind = kindKeyOf(definition);
  return ALL_CONTROLLERS.find(({ unitKinds }) => unitKinds.includes(kind));
}

export function destinationOf(
  definition: KubeObject,
  known: readonly KnownCluster[],
  holder = HOME_CLUSTER,
): Destination {
  return controllerOf(definition)?.destinationOf(definition, known, holder) ?? { cluster: holder };
}
