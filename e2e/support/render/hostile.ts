const FLUX_APIS = {
  Kustomization: "kustomize.toolkit.fluxcd.io/v1",
  HelmRelease: "helm.toolkit.fluxcd.io/v2",
};

export const fluxUnit = (kind, name, spec, namespace = "flux-system") => ({
  apiVersion: FLUX_APIS[kind] ?? "source.toolkit.fluxcd.io/v1",
  kind,
  metadata: { name, namespace },
  spec,
});

/** Why a unit was not rendered in full; empty if it was. */
export const troubleOf = ({ failures, unread }) => failures[0]?.message ?? unread[0]?.reason ?? "";
