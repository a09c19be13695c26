import { groupOf, versionOf, type Fields, type KubeObject, type ObjectMeta } from "@/lib/model/kube";

/** What every builder needs to know. `at` is when the object was created. */
export interface Identity {
  name: string;
  namespace?: string;
  at: number;
  labels?: Record<string, string>;
}

/** Kubernetes keeps times to the second. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

export function object(apiVersion: string, kind: string, identity: Identity, content: Fields = {}): KubeObject {
  const { name, namespace, at, labels } = identity;
  const metadata: ObjectMeta = { name, namespace, labels, creationTimestamp: timestamp(at) };
  if (content.spec) metadata.generation = 1;
  return { apiVersion, kind, metadata, ...content };
}

export function annotated(base: KubeObject, annotations: Record<string, string>): KubeObject {
  return { ...base, metadata: { ...base.metadata, annotations: { ...base.metadata.annotations, ...annotations } } };
}

export function condition(type: string, holds: boolean, reason: string, at: number, message?: string): Fields {
  return { type, status: holds ? "True" : "False", reason, message, lastTransitionTime: timestamp(at) };
}

export function namespace(name: string, at: number): KubeObject {
  return object("v1", "Namespace", { name, at }, { status: { phase: "Active" } });
}

export function crd(apiVersion: string, kind: string, plural: string, at: number, scope = "Namespaced"): KubeObject {
  const [group, version] = [groupOf(apiVersion), versionOf(apiVersion)];
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }];
  const conditions = [
    condition("NamesAccepted", true, "NoConflicts", at),
    condition("Established", true, "InitialNamesAccepted", at),
  ];
  const content = {
    spec: { group, scope, names: { kind, plural }, versions },
    status: { conditions, storedVersions: [version] },
  };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", { name: `${plural}.${group}`, at }, content);
}

export function warning(about: KubeObject, reason: string, message: string, at: number, count = 1): KubeObject {
  const { name, namespace = "default" } = about.metadata;
  const involvedObject = { apiVersion: about.apiVersion, kind: about.kind, name, namespace: about.metadata.namespace };
  const content = { type: "Warning", involvedObject, reason, message, count, lastTimestamp: timestamp(at) };
  return object("v1", "Event", { name: `${name}.${reason.toLowerCase()}`, namespace, at }, content);
}

/** A ServiceAccount that may act on everything in an API group. */
export function operatorAccount(identity: Identity, group: string): KubeObject[] {
  const { name, namespace, at } = identity;
  const apiGroup = "rbac.authorization.k8s.io";
  const rules = [{ apiGroups: [group], resources: ["*"], verbs: ["get", "list", "watch", "update", "patch"] }];
  const binding = {
    roleRef: { apiGroup, kind: "ClusterRole", name },
    subjects: [{ kind: "ServiceAccount", name, namespace }],
  };
  return [
    object("v1", "ServiceAccount", identity),
    object(`${apiGroup}/v1`, "ClusterRole", { name, at }, { rules }),
    object(`${apiGroup}/v1`, "ClusterRoleBinding", { name, at }, binding),
  ];
}
