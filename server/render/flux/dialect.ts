import { FLUX_KIND } from "@/lib/flux/kinds";
import { KIND } from "@/lib/model/kinds";
import type { Dialect } from "../dialect";
import { helmReleaseRenderer } from "./helm-release";
import { kustomizationRenderer } from "./kustomization";
import { resourceSetRenderer } from "./resource-set";
import { findFluxRoots, mentionsFluxUnits, readFluxRoot } from "./roots";

export const fluxDialect: Dialect = {
  renderers: {
    [KIND.kustomization]: kustomizationRenderer,
    [KIND.helmRelease]: helmReleaseRenderer,
    [FLUX_KIND.resourceSet]: resourceSetRenderer,
  },
  mentionsUnits: mentionsFluxUnits,
  findRoots: findFluxRoots,
  readRoot: readFluxRoot,
};
