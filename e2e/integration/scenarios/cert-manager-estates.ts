/* cert-manager, and after it the certificates that need it, as a team would write them for each controller. */
import type { KubeObject } from "@/lib/model/kube";
import type { ControllerName } from "@/lib/model/unit";
import { SETTINGS_FILE } from "@/e2e/conformance/estates/argocd-files";
import { object } from "@/e2e/conformance/estates/objects";
import { REPOSITORY_URL } from "../rig/repository";
import { application, ARGOCD_SETTINGS, inWave } from "./steps";

export interface CertManagerEstate {
  controller: ControllerName;
  root: KubeObject;
  /** The unit that comes first, and the one that needs it. */
  operator: KubeObject;
  pki: KubeObject;
  /** The file that holds cert-manager's Helm values. */
  valuesFile: string;
  files: Record<string, object>;
}

export const CHART_FOLDER = "charts/cert-manager";
export const OPERATOR_FILE = "apps/cert-manager.yaml";
export const PKI_FILE = "apps/pki.yaml";

export const release = (number: number) => `release-${number}`;

const VALUES = {
  crds: { enabled: true },
  startupapicheck: { enabled: false },
  webhook: { image: { tag: release(1) } },
};
const issuerRef = { kind: "ClusterIssuer", name: "self-signed" };

export function certificate(name: string): KubeObject {
  const spec = { secretName: name, dnsNames: [`${name}.example.com`], issuerRef, privateKey: { algorithm: "ECDSA" } };
  return object("cert-manager.io/v1", "Certificate", name, "pki", { spec });
}

/** What an ACME order leaves while it is under way. Its issuer does not exist, so no ACME server is asked. */
export const CHALLENGE = object("acme.cert-manager.io/v1", "Challenge", "renewal", "pki", {
  spec: {
    type: "HTTP-01",
    dnsName: "shop.example.com",
    url: "https://acme.invalid/challenge",
    authorizationURL: "https://acme.invalid/authorization",
    token: "unused",
    key: "unused",
    solver: { http01: { ingress: {} } },
    issuerRef: { name: "acme" },
  },
});

export const PKI_NAMESPACE = object("v1", "Namespace", "pki");

const PKI_FILES = {
  "pki/kustomization.yaml": { resources: ["issuer.yaml", "certificates.yaml"] },
  "pki/issuer.yaml": [
    PKI_NAMESPACE,
    object("cert-manager.io/v1", issuerRef.kind, issuerRef.name, undefined, { spec: { selfSigned: {} } }),
  ],
  "pki/certificates.yaml": [certificate("shop")],
};

function onArgoCd(): CertManagerEstate {
  const root = application("root", "argocd", { path: "apps" });
  const operator = application("cert-manager", "cert-manager", { path: CHART_FOLDER, helm: { valuesObject: VALUES } });
  const kustomize = { commonAnnotations: { release: release(1) } };
  const pki = inWave(1, application("pki", "pki", { path: "pki", kustomize }));
  const files = {
    ...PKI_FILES,
    [SETTINGS_FILE]: ARGOCD_SETTINGS,
    "bootstrap/root.yaml": root,
    [OPERATOR_FILE]: operator,
    [PKI_FILE]: pki,
  };
  return { controller: "argocd", root, operator, pki, valuesFile: OPERATOR_FILE, files };
}

function onFlux(): CertManagerEstate {
  const home = "flux-system";
  const sourceRef = { kind: "GitRepository", name: "deploy", namespace: home };
  const times = { interval: "1h", timeout: "20m" };
  const kustomization = (name: string, path: string, more = {}) =>
    object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, home, {
      spec: { ...times, retryInterval: "10s", sourceRef, path, prune: true, ...more },
    });
  const root = kustomization("root", "./apps");
  const operator = kustomization("cert-manager", "./cert-manager");
  const pki = kustomization("pki", "./pki", {
    dependsOn: [{ name: "cert-manager" }],
    postBuild: { substitute: { release: release(1) } },
    deletionPolicy: "WaitForTermination",
  });
  const helmRelease = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "cert-manager", home, {
    spec: {
      ...times,
      releaseName: "cert-manager",
      targetNamespace: "cert-manager",
      chart: { spec: { chart: `./${CHART_FOLDER}`, sourceRef } },
      install: { createNamespace: true },
      upgrade: { strategy: { name: "RetryOnFailure", retryInterval: "30s" } },
      values: VALUES,
    },
  });
  const source = object("source.toolkit.fluxcd.io/v1", sourceRef.kind, sourceRef.name, home, {
    spec: { url: REPOSITORY_URL, interval: "1h", ref: { branch: "main" } },
  });
  const valuesFile = "cert-manager/release.yaml";
  const files = {
    ...PKI_FILES,
    "pki/kustomization.yaml": { ...PKI_FILES["pki/kustomization.yaml"], commonAnnotations: { release: "${release}" } },
    "bootstrap/root.yaml": [object("v1", "Namespace", home), source, root],
    [OPERATOR_FILE]: operator,
    [PKI_FILE]: pki,
    [valuesFile]: helmRelease,
  };
  return { controller: "flux", root, operator, pki, valuesFile, files };
}

export const ON_ARGOCD = onArgoCd();
export const ON_FLUX = onFlux();
