/** Builders of live objects, as their controllers write them. The demo is made of the same ones. */
import type { Fields, KubeObject } from "@/lib/model/kube";
import { crd, namespace, type Identity } from "@/server/features/demo/objects/object";
import * as olm from "@/server/features/demo/objects/olm";
import {
  deployment,
  endpointSlice,
  service,
  validatingWebhook,
  type Workload,
} from "@/server/features/demo/objects/workloads";

export * from "@/server/features/demo/objects/object";
export * from "@/server/features/demo/objects/olm";
export * from "@/server/features/demo/objects/workloads";

/** When the objects of a test are created. */
export const START = Date.parse("2026-03-02T10:00:00Z");
export const MINUTE = 60_000;

export function withStatus(object: KubeObject, status: Fields): KubeObject {
  return { ...object, status: { ...(object.status as Fields), ...status } };
}

export function withSpec(object: KubeObject, spec: Fields): KubeObject {
  return { ...object, spec: { ...(object.spec as Fields), ...spec } };
}

export function withMetadata(object: KubeObject, metadata: Fields): KubeObject {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}

/** A fail-closed webhook over a group, with all that is behind it. */
export function webhookServer(workload: Workload, group: string) {
  const configuration = validatingWebhook({
    name: workload.name,
    at: workload.at,
    hook: `validate.${group}`,
    group,
    service: workload,
  });
  return {
    configuration,
    service: service(workload),
    slice: endpointSlice(workload),
    deployment: deployment(workload),
  };
}

/** The parts of an install of the package `widgets`, with a catalog and an API group of its own. */
export function olmInstall(space: string) {
  const named = (name: string): Identity => ({ name, namespace: space, at: START });
  const [csvName, planName, catalogSpace] = ["widgets.v1.0.0", "install-abcde", `${space}-catalog`];
  const group = `${space}.example.com`;
  const definition = crd(`${group}/v1`, "Widget", "widgets", START);
  const catalog = { name: olm.CATALOG.name, namespace: catalogSpace, at: START };
  return {
    named,
    csvName,
    group,
    catalogSpace,
    crd: definition,
    namespaces: [namespace(space, START), namespace(catalogSpace, START)],
    operatorGroup: olm.operatorGroup(named("main")),
    catalog: (state?: string) => olm.catalogSource(catalog, state),
    planned: { state: "UpgradePending", currentCSV: csvName, installPlanRef: { name: planName } },
    installed: olm.installedStatus(csvName, planName),
    subscription: (status?: Fields, spec?: Fields) =>
      olm.subscription(named("widgets"), status, { sourceNamespace: catalogSpace, ...spec }),
    plan: (status: Fields, approved?: boolean) => olm.installPlan(named(planName), csvName, status, approved),
    csv: (...log: olm.Phase[]) => olm.csv(named(csvName), { crds: [definition], deployments: ["widgets"] }, log),
  };
}
