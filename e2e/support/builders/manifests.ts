/** Kubernetes objects as Git holds them. `argocd.ts` and `flux.ts` have the controllers' own. */
import { stringify } from "yaml";

/** The remote of every working folder in the tests. */
export const REMOTE = "https://git.example.com/platform/gitops.git";

export const yaml = (...objects) =>
  objects
    .flat()
    .map((each) => stringify(each, { aliasDuplicateObjects: false }))
    .join("---\n");

/** `path` is a name, or `namespace/name`. */
export function object(apiVersion, kind, path, fields = {}, space = undefined) {
  const [name, namespace = space] = path.split("/").reverse();
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) }, ...fields };
}

export const annotated = (manifest, annotations) => ({
  ...manifest,
  metadata: { ...manifest.metadata, annotations: { ...manifest.metadata.annotations, ...annotations } },
});
/** One manifest for one, and a list for several. */
export function inWave(wave, ...manifests) {
  const placed = manifests.flat().map((one) => annotated(one, { "argocd.argoproj.io/sync-wave": String(wave) }));
  return manifests.length === 1 && !Array.isArray(manifests[0]) ? placed[0] : placed;
}
export const asHook = (phase, manifest) => annotated(manifest, { "argocd.argoproj.io/hook": phase });
export const skippingDryRun = (manifest) =>
  annotated(manifest, { "argocd.argoproj.io/sync-options": "SkipDryRunOnMissingResource=true" });

export const configMap = (name, data = undefined) => object("v1", "ConfigMap", name, { data });
export const secret = (name) => object("v1", "Secret", name);
export const namespace = (name) => object("v1", "Namespace", name);

const template = (name, pod, container) => ({
  metadata: { labels: { app: name } },
  spec: { containers: [{ name: "main", image: `registry.example.com/${name}:1`, ...container }], ...pod },
});
export const deployment = (name, pod = {}, container = {}) =>
  object("apps/v1", "Deployment", name, {
    spec: { selector: { matchLabels: { app: name } }, template: template(name, pod, container) },
  });
export const job = (name, container = {}, pod = {}) =>
  object("batch/v1", "Job", name, { spec: { template: template(name, pod, container) } });
export const script = (name, text) => job(name, { command: ["sh", "-c", text] });
export const usingSecret = (name, more = {}) => ({ envFrom: [{ secretRef: { name, ...more } }] });

export function crd(kind, group = "example.com", spec = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const versions = [{ name: "v1", served: true, storage: true }];
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.${group}`, {
    spec: { group, scope: "Cluster", names: { kind, plural }, versions, ...spec },
  });
}

export const WIDGETS = "widgets.example.com";
export const widget = (name = "first", version = "v1") => object(`${WIDGETS}/${version}`, "Widget", name);
export const widgetCrd = (spec = {}) => crd("Widget", WIDGETS, { scope: "Namespaced", ...spec });

/** A Deployment with the RBAC that makes it the operator of Widgets, and its Service. */
export const widgetOperator = (space, resources = ["widgets", "widgets/status"], verbs = ["watch", "update"]) => [
  object("rbac.authorization.k8s.io/v1", "ClusterRole", "widget-operator", {
    rules: [{ apiGroups: [WIDGETS], resources, verbs }],
  }),
  object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "widget-operator", {
    roleRef: { kind: "ClusterRole", name: "widget-operator" },
    subjects: [{ kind: "ServiceAccount", name: "default", namespace: space }],
  }),
  object("v1", "Service", "widget-operator", { spec: { selector: { app: "widget-operator" } } }),
  deployment("widget-operator"),
];

export const widgetWebhook = (space, settings = {}, kind = "ValidatingWebhookConfiguration") =>
  object("admissionregistration.k8s.io/v1", kind, "widgets", {
    webhooks: [
      {
        name: `check.${WIDGETS}`,
        clientConfig: { service: { name: "widget-operator", namespace: space }, caBundle: "Y2E=" },
        rules: [{ apiGroups: [WIDGETS], apiVersions: ["v1"], operations: ["CREATE"], resources: ["widgets"] }],
        ...settings,
      },
    ],
  });

export const subscription = (name, spec = {}) =>
  object("operators.coreos.com/v1alpha1", "Subscription", name, {
    spec: { name, source: "community", sourceNamespace: "olm", ...spec },
  });
export const operatorGroup = () => object("operators.coreos.com/v1", "OperatorGroup", "main");
export const issuer = (name = "self-signed") => object("cert-manager.io/v1", "ClusterIssuer", name);
export const certificate = (name) =>
  object("cert-manager.io/v1", "Certificate", name, {
    spec: { secretName: name, issuerRef: { kind: "ClusterIssuer", name: "self-signed" } },
  });

/** A chart that cannot be fetched. */
export const chart = (name, values = {}, more = {}) => ({
  type: "chart",
  name,
  repository: "https://charts.example.com",
  values,
  reason: "Offline.",
  ...more,
});
export const certManagerChart = () => chart("cert-manager", { crds: { enabled: true } });
