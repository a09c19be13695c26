import type { Scenario } from "../scenario";
import { certManagerScenario } from "./cert-manager";
import { ON_ARGOCD, ON_FLUX } from "./cert-manager-estates";
import { OLM_SCENARIO } from "./olm";

export const SCENARIOS: readonly Scenario[] = [
  certManagerScenario(ON_ARGOCD),
  certManagerScenario(ON_FLUX),
  OLM_SCENARIO,
];
