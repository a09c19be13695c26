import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import type { Report } from "@/lib/model/report";
import { crdApplicationCandidates } from "./candidates/crd-application";
import { dependsOnCandidates, fluxWaitCandidates, releaseRetryCandidates, splitCandidates } from "./candidates/flux";
import { healthCheckCandidates } from "./candidates/health-check";
import { dryRunCandidates, retryCandidates } from "./candidates/sync-policy";
import { waitJobCandidates } from "./candidates/wait-job";
import { waveCandidates } from "./candidates/waves";
import type { Candidate } from "./model";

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

/** The changes worth trying for a finding. None unless it is about order. */
export function propose(finding: Finding, report: Report, estate: Estate): Candidate[] {
  const problems = report.problems(finding.id);
  const [first] = problems;
  if (!first) return [];
  // Another provider of the same finding gets its turn once this one is dealt with.
  const alike = problems.filter(({ provider }) => provider.unit === first.provider.unit);
  const situation = { ...first, consumers: [...new Set(alike.map(({ consumer }) => consumer))], estate, report };
  return PROPOSERS.flatMap((proposer) => proposer(situation));
}
