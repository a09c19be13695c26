/* The Kubernetes objects behind the parts of a merge. */
import type { KubeObject } from "@/lib/model/kube";
import { minimalCrd } from "@/e2e/support/cluster/control-plane";
import { object } from "../estates/objects";
import type { Merge, MergePart, Protection } from "./merge";

const RBAC = "rbac.authorization.k8s.io";
const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

export const OPERATOR = "widgets-operator";
export const widgetGroupOf = (id: string) => `widgets.${id}.test`;

const PROTECTION_MARKS: Record<Protection, Record<string, string>> = {
  "Prune=false": { [SYNC_OPTIONS]: "Prune=false" },
  "Delete=false": { [SYNC_OPTIONS]: "Delete=false" },
  keep: { "helm.sh/resource-policy": "keep" },
  "prune-disabled": { "kustomize.toolkit.fluxcd.io/prune": "disabled" },
};

export function withMetadata(target: KubeObject, metadata: object): KubeObject {
  return { ...target, metadata: { ...target.metadata, ...metadata } };
}

export const waveMark = (wave: number | undefined) => (wave ? { "argocd.argoproj.io/sync-wave": String(wave) } : {});

function deployment({ name, edited }: MergePart, namespace: string, serviceAccountName?: string): KubeObject {
  const labels = { app: edited ? `${name}-edited` : name };
  const spec = { serviceAccountName, containers: [{ name: "main", image: `example.com/${name}` }] };
  return object("apps/v1", "Deployment", name, namespace, {
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
}

function permissions(id: string, namespace: string): KubeObject[] {
  const name = `${id}-${OPERATOR}`;
  const verbs = ["get", "list", "watch", "update", "patch"];
  const rules = [{ apiGroups: [widgetGroupOf(id)], resources: ["widgets", "widgets/status"], verbs }];
  return [
    object("v1", "ServiceAccount", OPERATOR, namespace),
    object(`${RBAC}/v1`, "ClusterRole", name, undefined, { rules }),
    object(`${RBAC}/v1`, "ClusterRoleBinding", name, undefined, {
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name },
      subjects: [{ kind: "ServiceAccount", name: OPERATOR, namespace }],
    }),
  ];
}

function plainObjectsOf(id: string, part: MergePart): KubeObject[] {
  const { name } = part;
  const [team, apiVersion] = [`${id}-team`, `${widgetGroupOf(id)}/v1`];
  const namespace = part.inTeam ? team : id;
  switch (part.role) {
    case "namespace":
      return [object("v1", "Namespace", team)];
    case "project": {
      const spec = {
        sourceRepos: ["*"],
        destinations: [{ server: "*", namespace: "*" }],
        clusterResourceWhitelist: [{ group: "*", kind: "*" }],
      };
      return [object("argoproj.io/v1alpha1", "AppProject", id, "argocd", { spec })];
    }
    case "crd":
      return [minimalCrd({ apiVersion, kind: "Widget" })];
    case "permissions":
      return permissions(id, namespace);
    case "operator":
      return [deployment(part, namespace, OPERATOR)];
    case "widget": {
      // No catalog knows this kind, so its manifest shows the finalizer.
      const widget = object(apiVersion, "Widget", name, namespace, { spec: { size: 1 } });
      return [withMetadata(widget, { finalizers: [`${widgetGroupOf(id)}/cleanup`] })];
    }
    case "claim": {
      const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
      return [object("v1", "PersistentVolumeClaim", name, namespace, { spec })];
    }
    case "config":
      return [object("v1", "ConfigMap", name, namespace, { data: { mode: part.edited ? "slow" : "fast" } })];
    case "workload":
      return [deployment(part, namespace)];
  }
}

export function objectsOf({ id, controller }: Merge, part: MergePart): KubeObject[] {
  const force =
    controller === "argocd"
      ? { [SYNC_OPTIONS]: "Force=true,Replace=true" }
      : { "kustomize.toolkit.fluxcd.io/force": "enabled" };
  const annotations = {
    ...waveMark(part.wave),
    ...(part.protection && PROTECTION_MARKS[part.protection]),
    ...(part.forced && force),
  };
  const marks = Object.keys(annotations).length > 0 ? { annotations } : {};
  return plainObjectsOf(id, part).map((each) => withMetadata(each, marks));
}
