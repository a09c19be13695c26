import { KIND } from "@/lib/model/kinds";
import type { KindKey } from "@/lib/model/ref";

export const SOURCE_GROUP = "source.toolkit.fluxcd.io";

export const FLUX_KIND = {
  artifactGenerator: "source.extensions.fluxcd.io/ArtifactGenerator",
  externalArtifact: `${SOURCE_GROUP}/ExternalArtifact`,
  fluxInstance: "fluxcd.controlplane.io/FluxInstance",
  gitRepository: `${SOURCE_GROUP}/GitRepository`,
  helmChart: `${SOURCE_GROUP}/HelmChart`,
  helmRepository: `${SOURCE_GROUP}/HelmRepository`,
  inputProvider: "fluxcd.controlplane.io/ResourceSetInputProvider",
  ociRepository: `${SOURCE_GROUP}/OCIRepository`,
  resourceSet: "fluxcd.controlplane.io/ResourceSet",
} as const;

export const FLUX_UNIT_KINDS: readonly KindKey[] = [KIND.kustomization, KIND.helmRelease, FLUX_KIND.resourceSet];

/** The Deployment that reconciles each kind of unit. */
export const RECONCILER: Readonly<Record<string, string>> = {
  Kustomization: "kustomize-controller",
  HelmRelease: "helm-controller",
  ResourceSet: "flux-operator",
};

export const DEFAULT_NAMESPACE = "flux-system";
