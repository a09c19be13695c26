import type { Proposers } from "@/lib/controllers/fixes/candidate";
import { waitJobCandidates } from "@/lib/controllers/fixes/wait-job";
import {
  dependsOnCandidates,
  healthExpressionCandidates,
  releaseRetryCandidates,
  splitCandidates,
  waitCandidates,
} from "./candidates";

export const fluxProposers: Proposers = {
  wait: waitCandidates,
  "health-check": healthExpressionCandidates,
  "depends-on": dependsOnCandidates,
  "wait-job": ({ weakLink }) =>
    weakLink?.unit.controller === "flux"
      ? waitJobCandidates(weakLink, { rerun: { "kustomize.toolkit.fluxcd.io/force": "enabled" } })
      : [],
  split: splitCandidates,
  "endless-retries": releaseRetryCandidates,
};
