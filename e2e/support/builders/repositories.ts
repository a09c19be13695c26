/** Small repositories, as their files by path, and the objects in them. */
import { application } from "./argocd";
import { gitRepository, kustomization } from "./flux";
import { inWave, object, yaml } from "./manifests";

export const kustomizeFile = (...resources) =>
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

export const FLUX_ROOT = {
  "cluster/sync.yaml": yaml(
    gitRepository("flux-system", { ref: { branch: "main" } }),
    kustomization("flux-system", { path: "./cluster" }),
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
