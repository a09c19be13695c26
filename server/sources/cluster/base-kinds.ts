import { KIND, SERVER_KINDS, WEBHOOK_KINDS } from "@/lib/model/kinds";
import type { KindKey } from "@/lib/model/ref";

const inGroup = (group: string, ...kinds: string[]) => kinds.map((kind) => `${group}/${kind}`);

export const APP_PROJECT = "argoproj.io/AppProject";

export const FLUX_SOURCE_KINDS: readonly KindKey[] = inGroup(
  "source.toolkit.fluxcd.io",
  ...["GitRepository", "OCIRepository", "HelmRepository", "HelmChart", "Bucket", "ExternalArtifact"],
);

/** Read on every cluster that serves them, in this order. Inventories and Git add to them. */
export const BASE_KINDS: readonly KindKey[] = [
  KIND.application,
  KIND.kustomization,
  KIND.helmRelease,
  KIND.crd,
  KIND.configMap,
  KIND.pod,
  KIND.argoCd,
  KIND.applicationSet,
  APP_PROJECT,
  ...FLUX_SOURCE_KINDS,
  ...inGroup("fluxcd.controlplane.io", "ResourceSet", "FluxInstance"),
  "source.extensions.fluxcd.io/ArtifactGenerator",
  ...SERVER_KINDS,
  KIND.replicaSet,
  KIND.job,
  ...WEBHOOK_KINDS,
  KIND.apiService,
  KIND.service,
  KIND.endpointSlice,
  KIND.namespace,
  KIND.serviceAccount,
  KIND.claim,
  KIND.storageClass,
  KIND.subscription,
  KIND.csv,
  KIND.installPlan,
  KIND.catalogSource,
  KIND.operatorGroup,
  KIND.clusterExtension,
  "olm.operatorframework.io/ClusterCatalog",
  ...["Provider", "Function", "Configuration"].flatMap((kind) => inGroup("pkg.crossplane.io", kind, `${kind}Revision`)),
  KIND.xrd,
  "apiextensions.crossplane.io/ManagedResourceDefinition",
  ...inGroup("cert-manager.io", "Certificate", "Issuer", "ClusterIssuer"),
  ...inGroup("external-secrets.io", "SecretStore", "ClusterSecretStore"),
  KIND.event,
];

const SELECTORS = new Map<KindKey, Record<string, string>>([
  // OLM copies each CSV into every namespace that its operator watches.
  [KIND.csv, { labelSelector: "!olm.copiedFrom" }],
  [KIND.event, { fieldSelector: "type=Warning" }],
]);

export function selectorsOf(kind: KindKey): Record<string, string> {
  return SELECTORS.get(kind) ?? {};
}

/** One CRD or CSV can weigh a megabyte. */
export function pageSizeOf(kind: KindKey): number {
  return kind === KIND.crd || kind === KIND.csv ? 50 : 500;
}
