import type { Controller } from "@/lib/model/controller";
import { KIND } from "@/lib/model/kinds";
import type { Live } from "@/lib/model/live";
import { clusterOf, refOf, type Ref } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { orderAdvice, resumeAdvice } from "./advice";
import { believedOf } from "./believed";
import { DEFAULT_NAMESPACE, RECONCILER } from "./kinds";
import { syncStateOf } from "./sync-state";
import { fluxUnits } from "./units";

function workloads({ ref }: Unit, live: Live): Ref[] {
  const cluster = live.cluster(clusterOf(ref));
  const names = ref.kind === "ResourceSet" ? [RECONCILER[ref.kind]] : [RECONCILER[ref.kind], "source-controller"];
  return names.flatMap((name = "") => {
    const find = (namespace: string | undefined) => cluster.get(KIND.deployment, namespace, name);
    const deployment = find(DEFAULT_NAMESPACE) ?? find(ref.namespace);
    return deployment ? refOf(deployment, cluster.id) : [];
  });
}

export const flux: Controller = {
  name: "flux",
  title: "Flux",
  units: fluxUnits,
  syncState: syncStateOf,
  believed: believedOf,
  workloads,
  orderAdvice,
  resumeAdvice,
};
