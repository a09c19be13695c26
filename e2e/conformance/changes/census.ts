import { groupBy } from "@/lib/base/collections";
import type { KubeObject } from "@/lib/model/kube";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";
import { keyOf, planIdIn } from "../estates/plan";
import { list, pathOf } from "../rig/api";
import { widgetGroupOf } from "./objects";

export interface Counted {
  key: string;
  object: KubeObject;
  /** Its address in the API. */
  path: string;
}

const COLLECTIONS: Record<string, string> = {
  Namespace: "/api/v1/namespaces",
  ConfigMap: "/api/v1/configmaps",
  ServiceAccount: "/api/v1/serviceaccounts",
  PersistentVolumeClaim: "/api/v1/persistentvolumeclaims",
  Deployment: "/apis/apps/v1/deployments",
  ClusterRole: "/apis/rbac.authorization.k8s.io/v1/clusterroles",
  ClusterRoleBinding: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
  CustomResourceDefinition: "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
  Application: "/apis/argoproj.io/v1alpha1/applications",
  ApplicationSet: "/apis/argoproj.io/v1alpha1/applicationsets",
  AppProject: "/apis/argoproj.io/v1alpha1/appprojects",
  Kustomization: "/apis/kustomize.toolkit.fluxcd.io/v1/kustomizations",
  HelmRelease: "/apis/helm.toolkit.fluxcd.io/v2/helmreleases",
};

/** Every object of the kinds that the estates hold, by the id of its estate. */
export async function takeCensus(
  plane: ControlPlane,
  ids: readonly string[],
): Promise<Map<string | undefined, Counted[]>> {
  const widgets = ids.map((id) => ["Widget", `/apis/${widgetGroupOf(id)}/v1/widgets`] as const);
  const lists = await Promise.all(
    [...Object.entries(COLLECTIONS), ...widgets].map(async ([kind, collection]) =>
      (await list(plane, collection)).map((item) => ({
        key: keyOf(kind, item.metadata.name),
        object: { ...item, kind },
        path: pathOf(collection, item),
      })),
    ),
  );
  return groupBy(lists.flat(), ({ object: { metadata } }) => planIdIn(`${metadata.namespace} ${metadata.name}`));
}
