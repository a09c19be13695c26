import type { Proposers } from "@/lib/controllers/fixes/candidate";
import { waitJobCandidates } from "@/lib/controllers/fixes/wait-job";
import { HOOK_ANNOTATION, WAVE_ANNOTATION } from "../annotations";
import { crdApplicationCandidates } from "./crd-application";
import { healthCheckCandidates } from "./health-check";
import { dryRunCandidates, retryCandidates } from "./sync-policy";
import { waveCandidates } from "./waves";

export const argoProposers: Proposers = {
  "skip-dry-run": dryRunCandidates,
  wave: waveCandidates,
  "health-check": healthCheckCandidates,
  "wait-job"({ weakLink }) {
    if (weakLink?.unit.controller !== "argocd") return [];
    const { wave } = weakLink.wave;
    const inWave = wave === 0 ? undefined : { [WAVE_ANNOTATION]: String(wave) };
    return waitJobCandidates(weakLink, { inWave, rerun: { [HOOK_ANNOTATION]: "Sync" } });
  },
  "crd-application": crdApplicationCandidates,
  "endless-retries": retryCandidates,
};
