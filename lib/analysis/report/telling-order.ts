import { SEVERITIES, type Finding } from "@/lib/model/finding";
import type { Diagnostic } from "../rules/shared/rule";

/** Errors and warnings about now come first, then everything else by severity. */
export function urgencyOf({ when, severity }: Pick<Finding, "when" | "severity">): number {
  const rank = SEVERITIES.indexOf(severity) * 2 + (when === "now" ? 0 : 1);
  return when === "now" && severity !== "note" ? rank - 10 : rank;
}

const precedenceOf = ({ rule }: Diagnostic) => rule.story?.precedence ?? Number.MAX_SAFE_INTEGER;

const onlyWaits = ({ finding, draft }: Diagnostic) =>
  Number(finding.reason === "blocked" && draft.culprit?.child !== undefined);

/** Among equally urgent findings, the one that says most comes first. */
export const byTelling = (a: Diagnostic, b: Diagnostic) =>
  urgencyOf(a.finding) - urgencyOf(b.finding) || precedenceOf(a) - precedenceOf(b) || onlyWaits(a) - onlyWaits(b);
