import { FLUX_KIND } from "@/lib/controllers/flux/kinds";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt } from "@/lib/model/kube";
import type { ControllerRenderer } from "../controller";
import { mentionsFluxUnits } from "./entries";
import { helmReleaseRenderer } from "./helm-release";
import { kustomizationRenderer } from "./kustomization";
import { resourceSetRenderer } from "./resource-set";
import { findFluxRoots, readFluxRoot } from "./roots";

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
};
