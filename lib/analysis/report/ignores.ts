import type { Ignore } from "@/lib/model/config";
import type { Finding } from "@/lib/model/finding";
import type { Ref } from "@/lib/model/ref";
import { matchesPattern, selects } from "@/lib/model/selector";
import type { Diagnostic } from "../rules/shared/rule";
import { allDiagnostics } from "./diagnostics";
import type { Cell } from "../status/cells";

function covers({ id, rule, unit, cause, subject }: Ignore, finding: Finding): boolean {
  const fits = (selector: Ignore["unit"], ref: Ref | undefined) =>
    !selector || (ref !== undefined && selects(selector, ref));
  return (
    (id === undefined || id === finding.id) &&
    (rule === undefined || matchesPattern(rule, finding.rule)) &&
    fits(unit, finding.unit) &&
    fits(cause, finding.cause) &&
    // An ignore for one resource must not hide the others of the same finding.
    (!subject || (finding.subjects.length > 0 && finding.subjects.every((ref) => fits(subject, ref))))
  );
}

export interface AfterIgnores {
  diagnostics: Diagnostic[];
  findings: Finding[];
  ignored: { finding: Finding; reason: string }[];
}

/** Sets aside the findings that `wavegate.yaml` ignores, for as long as it does. */
export const afterIgnores: Cell<undefined, AfterIgnores> = (_, tracker) => {
  const ignores = tracker.estate.config.ignore.filter(
    ({ expires }) => expires === undefined || !tracker.live.hasLasted(expires, 0),
  );
  const diagnostics: Diagnostic[] = [];
  const ignored: AfterIgnores["ignored"] = [];
  for (const diagnostic of tracker.read(allDiagnostics, undefined)) {
    const ignore = ignores.find((candidate) => covers(candidate, diagnostic.finding));
    if (ignore) ignored.push({ finding: diagnostic.finding, reason: ignore.reason });
    else diagnostics.push(diagnostic);
  }
  return { diagnostics, findings: diagnostics.map(({ finding }) => finding), ignored };
};
