import { stringify } from "yaml";
import { REMOTE } from "./repository";

export const yaml = (...objects) =>
  objects.map((each) => stringify(each, { aliasDuplicateObjects: false })).join("---\n");

export const object = (apiVersion, kind, name, rest = {}, namespace = undefined) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});

export const annotated = (target, annotations) => ({
  ...target,
  metadata: { ...target.metadata, annotations: { ...target.metadata.annotations, ...annotations } },
});

export const inWave = (wave, target) => annotated(target, { "argocd.argoproj.io/sync-wave": String(wave) });

export const skippingDryRun = (target) =>
  annotated(target, { "argocd.argoproj.io/sync-options": "SkipDryRunOnMissingResource=true" });

export function application(name, source = { path: name }) {
  const spec = {
    project: "default",
    source: { repoURL: REMOTE, targetRevision: "main", ...source },
    destination: { server: "https://kubernetes.default.svc", namespace: "default" },
    syncPolicy: { automated: {} },
  };
  return object("argoproj.io/v1alpha1", "Application", name, { spec }, "argocd");
}

export const kustomization = (...resources) =>
  yaml({ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", resources });

export const ISSUER = object("cert-manager.io/v1", "ClusterIssuer", "self-signed", { spec: { selfSigned: {} } });

export const SUBSCRIPTION = object(
  "operators.coreos.com/v1alpha1",
  "Subscription",
  "cert-manager",
  { spec: { name: "cert-manager", channel: "stable", source: "community-operators", sourceNamespace: "olm" } },
  "openshift-operators",
);

export const CERT_MANAGER = application("cert-manager", {
  repoURL: "https://charts.example.com",
  chart: "cert-manager",
  targetRevision: "v1.16.2",
  helm: { valuesObject: { crds: { enabled: true } } },
});

export function crd(kind, group = "example.com") {
  const plural = `${kind.toLowerCase()}s`;
  const spec = {
    group,
    scope: "Cluster",
    names: { kind, plural },
    versions: [{ name: "v1", served: true, storage: true }],
  };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.${group}`, { spec });
}

export const argoSettings = (data = { url: "https://argocd.example.com" }) =>
  object("v1", "ConfigMap", "argocd-cm", { data }, "argocd");

/** The ClusterIssuer fails the dry run, so the Subscription that brings its CRD is never applied. */
export const BLOCKED = {
  "apps/tls.yaml": yaml(application("tls")),
  "tls/operator.yaml": yaml(SUBSCRIPTION),
  "tls/issuer.yaml": yaml(inWave(1, ISSUER)),
};

/** The waves are right, but Applications have no health check. */
export const APP_OF_APPS = {
  "root.yaml": yaml(application("root", { path: "apps" })),
  "apps/platform.yaml": yaml(inWave(-1, CERT_MANAGER), application("issuers")),
  "issuers/issuer.yaml": yaml(ISSUER),
};

export function fluxUnit(name, spec = {}) {
  const sourceRef = { kind: "GitRepository", name: "flux-system" };
  const defaults = { interval: "10m", path: `./${name}`, prune: true, sourceRef };
  return object(
    "kustomize.toolkit.fluxcd.io/v1",
    "Kustomization",
    name,
    { spec: { ...defaults, ...spec } },
    "flux-system",
  );
}

export const FLUX_ROOT = {
  "cluster/sync.yaml": yaml(
    object(
      "source.toolkit.fluxcd.io/v1",
      "GitRepository",
      "flux-system",
      { spec: { url: REMOTE, ref: { branch: "main" } } },
      "flux-system",
    ),
    fluxUnit("flux-system", { path: "./cluster" }),
  ),
};

export function certManagerRelease(spec = {}) {
  const chart = { spec: { chart: "cert-manager", sourceRef: { kind: "HelmRepository", name: "charts" } } };
  return yaml(
    object(
      "source.toolkit.fluxcd.io/v1",
      "HelmRepository",
      "charts",
      { spec: { url: "https://charts.example.com" } },
      "default",
    ),
    object(
      "helm.toolkit.fluxcd.io/v2",
      "HelmRelease",
      "cert-manager",
      { spec: { chart, values: { crds: { enabled: true } }, ...spec } },
      "default",
    ),
  );
}
