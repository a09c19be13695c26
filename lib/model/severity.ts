import { SEVERITIES, type Severity } from "./finding";
import { countOf } from "./message";

export function worstFirst(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function reaches(finding: { severity: Severity }, threshold: Severity): boolean {
  return worstFirst(finding, { severity: threshold }) <= 0;
}

/** "1 error, 3 notes", or "no findings". */
export function tally(findings: { severity: Severity }[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [countOf(count, severity)] : [];
  });
  return counts.join(", ") || "no findings";
}
