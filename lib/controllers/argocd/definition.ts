import type { KnownCluster } from "@/lib/model/config";
import type { KubeObject } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { unitId, type KindKey, type Ref } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { Unit } from "@/lib/model/unit";
import type { ArgoSettings } from "./settings/model";

/** An Application or ApplicationSet, as Git has it, as the cluster has it, or both. */
export interface Definition {
  ref: Ref;
  object: KubeObject;
  rendered?: RenderedUnit;
  live?: KubeObject;
  assumed?: boolean;
}

/** What every unit's translation needs to know of the rest of the estate. */
export interface Surroundings {
  settings: ArgoSettings;
  clusters: readonly KnownCluster[];
  live: Live;
  hasTenants?: boolean;
  isClusterScoped(kind: KindKey): boolean;
}

/** The fields in which an Application and an ApplicationSet are alike. */
export function sharedFields({ ref, object, rendered, assumed }: Definition) {
  return {
    id: unitId(ref),
    ref,
    controller: "argocd",
    definition: object,
    source: rendered?.definition.source,
    waves: [],
    dryRun: "unit",
    dependsOn: [],
    inputs: [],
    waitsFor: [],
    unread: rendered?.unread ?? [],
    failures: rendered?.failures ?? [],
    assumed,
  } satisfies Partial<Unit>;
}
