import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import { refKey } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import { resourcesOf } from "@/lib/model/unit";
import { crdApplicationCandidates } from "./candidates/crd-application";
import { dependsOnCandidates, fluxWaitCandidates, splitCandidates } from "./candidates/flux";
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
];

/** The changes worth trying for a finding. None unless it is about order. */
export function propose(finding: Finding, report: Report, estate: Estate): Candidate[] {
  const problem = report.problem(finding.id);
  if (!problem) return [];
  const { consumer, provider } = problem;
  const subjects = new Set(finding.subjects.map(refKey));
  const others = resourcesOf(consumer.unit).filter(
    (resource) => subjects.has(refKey(resource.ref)) && resource !== provider,
  );
  const situation = { ...problem, consumers: [...new Set([consumer, ...others])], estate, report };
  return PROPOSERS.flatMap((proposer) => proposer(situation));
}
