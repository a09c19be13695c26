/* The Kubernetes objects behind the parts of a plan. */
import { fieldsAt, itemsAt, type KubeObject } from "@/lib/model/kube";
import { minimalCrd } from "@/e2e/support/cluster/control-plane";
import { keyOf, type Api, type Part, type Plan } from "./plan";

/** Fixed, since manifests name them. The suite has a network of its own, where every port is free. */
export const PORTS = { git: 9418, admission: 9443 };
export const OLM_API = "operators.coreos.com/v1alpha1";
const RBAC = "rbac.authorization.k8s.io";

export const groupFor = ({ id }: Plan, api: Api["name"]) => `${api}s.${id}.test`;
export const kindFor = (api: Api["name"]) => (api === "widget" ? "Widget" : "Gadget");
export const keyOfObject = ({ kind, metadata }: KubeObject) => keyOf(kind, metadata.name);

export function object(apiVersion: string, kind: string, name: string, namespace?: string, rest = {}): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace }, ...rest };
}

export function withStatus(crd: KubeObject): KubeObject {
  const versions = itemsAt(crd, "spec", "versions").map((version) => ({ ...version, subresources: { status: {} } }));
  return { ...crd, spec: { ...fieldsAt(crd, "spec"), versions } };
}

export function crdOf(plan: Plan, api: Api["name"]): KubeObject {
  return withStatus(minimalCrd({ apiVersion: `${groupFor(plan, api)}/v1`, kind: kindFor(api) }));
}

function customResource(plan: Plan, api: Api["name"], name: string): KubeObject {
  return object(`${groupFor(plan, api)}/v1`, kindFor(api), name, plan.id, { spec: { size: 1 } });
}

function deployment({ id }: Plan, name: string, serviceAccountName?: string, container = {}): KubeObject {
  const labels = { app: name };
  const spec = { serviceAccountName, containers: [{ name: "main", image: `example.com/${name}`, ...container }] };
  return object("apps/v1", "Deployment", name, id, {
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
}

function job({ id }: Plan, name: string, commands: string[][], serviceAccountName?: string): KubeObject {
  const steps = commands.map((command, index) => ({ name: `step-${index}`, image: "example.com/tools", command }));
  const spec = {
    serviceAccountName,
    restartPolicy: "Never",
    initContainers: steps.slice(0, -1),
    containers: steps.slice(-1),
  };
  return object("batch/v1", "Job", name, id, { spec: { template: { spec } } });
}

/** An account that may do one thing. */
function account({ id }: Plan, name: string, rule: object): KubeObject[] {
  return [
    object("v1", "ServiceAccount", name, id),
    object(`${RBAC}/v1`, "Role", name, id, { rules: [rule] }),
    object(`${RBAC}/v1`, "RoleBinding", name, id, {
      roleRef: { apiGroup: RBAC, kind: "Role", name },
      subjects: [{ kind: "ServiceAccount", name, namespace: id }],
    }),
  ];
}

/** What stands for the operator in Git. */
export function installerOf(plan: Plan, { name: api, install }: Api): KubeObject {
  const name = `${api}s-operator`;
  if (install === "resource") return customResource(plan, "widget", name);
  if (install !== "olm") return deployment(plan, name, install === "manifests" ? `${api}s` : undefined);
  const spec = { name, channel: "stable", source: "catalog", sourceNamespace: "olm" };
  return object(OLM_API, "Subscription", name, plan.id, { spec });
}

function webhook(plan: Plan, api: Api["name"]): KubeObject[] {
  const group = groupFor(plan, api);
  const service = { namespace: plan.id, name: `${api}s`, port: PORTS.admission, path: `/validate/${plan.id}/${api}` };
  const rules = [{ apiGroups: [group], apiVersions: ["*"], operations: ["CREATE"], resources: ["*"] }];
  const settings = { admissionReviewVersions: ["v1"], sideEffects: "None", failurePolicy: "Fail" };
  return [
    // No Pod runs, so the Service leads to the stand-in on loopback.
    object("v1", "Service", service.name, plan.id, {
      spec: { type: "ExternalName", externalName: "localhost", selector: { app: `${api}s-operator` } },
    }),
    object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", `${plan.id}-${api}s`, undefined, {
      webhooks: [{ name: group, clientConfig: { service }, rules, ...settings, timeoutSeconds: 30 }],
    }),
  ];
}

function waitJob(plan: Plan, api: Api["name"]): KubeObject[] {
  const wait = (...args: string[]) => ["kubectl", "wait", ...args, `--namespace=${plan.id}`, "--timeout=30m"];
  const csv = `clusterserviceversion/${api}s-operator`;
  const rule = { apiGroups: ["operators.coreos.com"], resources: ["*"], verbs: ["get", "list", "watch"] };
  const name = `wait-for-${api}s`;
  const commands = [wait(csv, "--for=create"), wait(csv, "--for=jsonpath={.status.phase}=Succeeded")];
  return [job(plan, name, commands, name), ...account(plan, name, rule)];
}

/** The first is the one that the part is named for. */
export function objectsOf(plan: Plan, { role, api: name = "widget" }: Part): KubeObject[] {
  const team = `${plan.id}-team`;
  switch (role) {
    case "crd":
      return [crdOf(plan, name)];
    case "operator": {
      const rule = { apiGroups: [groupFor(plan, name)], resources: [`${name}s/status`], verbs: ["update"] };
      return plan.apis
        .filter((api) => api.name === name)
        .flatMap((api) => [
          installerOf(plan, api),
          ...(api.install === "manifests" ? account(plan, `${name}s`, rule) : []),
        ]);
    }
    case "webhook":
      return webhook(plan, name);
    case "wait-job":
      return waitJob(plan, name);
    case "resource":
      return [customResource(plan, name, `sample-${name}`)];
    case "namespace":
      return [object("v1", "Namespace", team)];
    case "tenant":
      return [object("v1", "ConfigMap", "tenant", team, { data: { tier: "gold" } })];
    case "config":
      return [object("v1", "ConfigMap", "settings", plan.id, { data: { MODE: "fast" } })];
    case "workload":
      return [deployment(plan, "shop", undefined, { envFrom: [{ configMapRef: { name: "settings" } }] })];
    case "migration":
      return [job(plan, "migrate", [["migrate"]])];
  }
}
