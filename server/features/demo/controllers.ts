import type { KubeObject } from "@/lib/model/kube";
import { synced } from "./objects/application";
import { crd, namespace, object } from "./objects/object";
import { CATALOG, catalogSource, OLM } from "./objects/olm";
import { workloadSpec } from "./objects/workloads";

/** As in platform/argocd/argocd-cm.yaml of the example repository. A test keeps the two alike. */
const SETTINGS = {
  "resource.customizations.health.argoproj.io_Application": `local status = obj.status or {}
local synced = status.operationState ~= nil and status.operationState.phase == "Succeeded"
if synced and status.health ~= nil and status.sync ~= nil and status.sync.status == "Synced" then
  return { status = status.health.status }
end
return { status = "Progressing", message = "Waiting for the sync to finish" }
`,
  "resource.customizations": `"*.upbound.io/*":
  health.lua: |
    if obj.kind == "ProviderConfig" then
      return { status = "Healthy" }
    end
    local met = {}
    for _, condition in ipairs((obj.status or {}).conditions or {}) do
      local current = condition.observedGeneration == nil or condition.observedGeneration == obj.metadata.generation
      met[condition.type] = current and condition.status == "True"
    end
    if met.Ready and met.Synced then
      return { status = "Healthy" }
    end
    return { status = "Progressing", message = "Waiting for the cloud resource" }
`,
};

/** Argo CD and OLM themselves. */
export function controllers(at: number): KubeObject[] {
  const partOf = { "app.kubernetes.io/part-of": "argocd" };
  const name = "argocd-application-controller";
  const controller = { name, namespace: "argocd", at, labels: { ...partOf, "app.kubernetes.io/name": name } };
  const settings = object(
    "v1",
    "ConfigMap",
    { name: "argocd-cm", namespace: "argocd", at, labels: partOf },
    { data: SETTINGS },
  );
  return [
    namespace("argocd", at),
    namespace(CATALOG.namespace, at),
    crd("argoproj.io/v1alpha1", "Application", "applications", at),
    crd("operators.coreos.com/v1", "OperatorGroup", "operatorgroups", at),
    ...["CatalogSource", "ClusterServiceVersion", "InstallPlan", "Subscription"].map((kind) =>
      crd(OLM, kind, `${kind.toLowerCase()}s`, at),
    ),
    object("apps/v1", "StatefulSet", controller, {
      spec: workloadSpec({ ...controller, image: "argoproj/argocd:v3.2.0" }),
      status: { observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 },
    }),
    catalogSource({ ...CATALOG, at }),
    ...synced({
      name: "argocd-config",
      path: "platform/argocd",
      namespace: "argocd",
      startedAt: at,
      waves: [[0, [settings]]],
    }),
  ];
}
