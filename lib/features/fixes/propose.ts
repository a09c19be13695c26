import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import type { Report } from "@/lib/model/report";
import { crdApplicationCandidates } from "@/lib/controllers/argocd/fixes/crd-application";
import {
  dependsOnCandidates,
  fluxWaitCandidates,
  releaseRetryCandidates,
  splitCandidates,
} from "@/lib/controllers/flux/fixes";
import { healthCheckCandidates } from "@/lib/controllers/argocd/fixes/health-check";
import { dryRunCandidates, retryCandidates } from "@/lib/controllers/argocd/fixes/sync-policy";
import { waitJobCandidates } from "@/lib/controllers/fixes/wait-job";
import { waveCandidates } from "@/lib/controllers/argocd/fixes/waves";
import type { Candidate } from "@/lib/controllers/fixes/candidate";
import { traitsOf } from "@/lib/model/rule-traits";

/** Smallest change first. */
const PROPOSERS = [
  dryRunCandidates,
  waveCandidates,
  fluxWaitCandidates,
  dependsOnCandidates,
  healthCheckCandidates,
  waitJobCandidates,
  crdApplicationCandidates,
  splitCandidates,
  retryCandidates,
  releaseRetryCandidates,
];

/** The changes worth trying for a finding, of the kinds that its rule lists. */
export function propose(finding: Finding, report: Report, estate: Estate): Candidate[] {
  const problems = report.problems(finding.id);
  const [first] = problems;
  if (!first) return [];
  // Another provider of the same finding gets its turn once this one is dealt with.
  const alike = problems.filter(({ provider }) => provider.unit === first.provider.unit);
  const context = { ...first, consumers: [...new Set(alike.map(({ consumer }) => consumer))], estate, report };
  const { fixes = [] } = traitsOf(finding);
  return PROPOSERS.flatMap((proposer) => proposer(context)).filter(({ kind }) => fixes.includes(kind));
}
