import { instanceSpecOf } from "@/lib/controllers/flux/installation";
import { FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt } from "@/lib/model/kube";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { ControllerRenderer } from "../controller";
import { mentionsFluxUnits } from "./entries";
import { helmReleaseRenderer } from "./helm-release";
import { kustomizationRenderer } from "./kustomization";
import { resourceSetRenderer } from "./resource-set";
import { findFluxRoots, readFluxRoot } from "./roots";
import { accessStateOf, REPOSITORY_KINDS } from "./source-status";
import { syncedUrls } from "./synced-urls";
import { fluxTenancy } from "./tenancy";

/** A root that no file defines was made by the Flux Operator, if the repository tells that one what to sync. */
function isStartedByFluxOperator(units: readonly RenderedUnit[]): boolean {
  return (
    units.some(({ ref, parent, definition }) => ref.kind === "Kustomization" && !parent && !definition.source) &&
    units.some(({ manifests }) => manifests.some(({ object }) => instanceSpecOf(object)?.sync))
  );
}

export const fluxRenderer: ControllerRenderer = {
  renderers: {
    [KIND.kustomization]: kustomizationRenderer,
    [KIND.helmRelease]: helmReleaseRenderer,
    [FLUX_KIND.resourceSet]: resourceSetRenderer,
  },
  mentionsUnits: mentionsFluxUnits,
  isPatch: ({ kind, spec }) =>
    kind !== "ResourceSet" &&
    ![["sourceRef"], ["chartRef"], ["chart", "spec", "sourceRef"]].some((at) => fieldsAt(spec, ...at)),
  findRoots: findFluxRoots,
  readRoot: readFluxRoot,
  pathsOf: (unit) => [textAt(unit, "spec", "path") ?? []].flat(),
  groupsAtStart: (units) => (isStartedByFluxOperator(units) ? ["fluxcd.controlplane.io"] : []),
  tenancyOf: fluxTenancy,
  syncedUrls,
  boundingKinds: REPOSITORY_KINDS,
  accessStateOf,
};
