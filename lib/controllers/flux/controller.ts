import type { Controller } from "@/lib/model/controller";
import { KIND } from "@/lib/model/kinds";
import { textAt, valueAt } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { say } from "@/lib/model/message";
import { clusterOf, refOf, type Ref } from "@/lib/model/ref";
import type { Unit } from "@/lib/model/unit";
import { orderAdvice, resumeAdvice } from "./advice";
import { believedOf } from "./believed";
import { inventoryOf, ownersOf } from "./inventory";
import { DEFAULT_NAMESPACE, FLUX_UNIT_KINDS, RECONCILER } from "./kinds";
import { lifecycle } from "./lifecycle";
import { orderSettings } from "./order-settings";
import { refusedId } from "./refusal";
import { fluxReportedStatus } from "./reported-status";
import { fluxRemovals } from "./removals";
import { simulation } from "./simulation";
import { healthChecksOf } from "./spec";
import { INSTALL } from "./stages";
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
  words: {
    atWork: () => "reconciling",
    passes: (what) => say`passes ${what}`,
    passesTooSoon: ({ unit }) => say`${unit.ref} is Ready too soon`,
  },
  footprint: {
    applierName: /^(kustomize-controller|flux-operator)$/,
    image: /(kustomize|helm)-controller/,
    charts: ["flux2", "flux-operator"],
    ownsGroup: (group) => group.endsWith(".fluxcd.io"),
  },
  simulation,
  lifecycle,
  refreshAnnotation: "reconcile.fluxcd.io/requestedAt",
  checksAreSetPer: "unit",
  hasSyncOperations: false,
  unitKinds: FLUX_UNIT_KINDS,
  inertCheckReasons: ["health-checks-ignored", "expressions-never-run"],
  orderSettings,
  destinationOf: (definition, _known, holder) => ({
    cluster: holder,
    namespace: textAt(definition, "spec", "targetNamespace"),
  }),
  namedObjects: (definition) => [
    ...healthChecksOf(definition, ""),
    ...(inventoryOf(definition, "") ?? []).map(({ ref }) => ref),
  ],
  units: fluxUnits,
  placeUnread({ waves }) {
    const wave = waves.find(({ phase }) => phase === INSTALL.phase) ?? waves.at(-1);
    return wave && { wave };
  },
  structuralStatus: (object) => [
    refusedId(object),
    ...["inventory", "lastAttemptedRevision"].map((field) => valueAt(object, "status", field)),
  ],
  syncState: syncStateOf,
  reportedStatus: fluxReportedStatus,
  believed: believedOf,
  workloads,
  orderAdvice,
  resumeAdvice,
  removals: fluxRemovals,
  marksOn: ownersOf,
};
