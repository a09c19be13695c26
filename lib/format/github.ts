import { type CheckResult, summaryOf, type ToldFinding } from "./check-result";
import { printable } from "./escape";
import { findingPlainText } from "./finding-facts";

const COMMANDS = { error: "error", warning: "warning", note: "notice" };

const escapeData = (text: string) => printable(text).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function annotation(finding: ToldFinding, rootCount: number): string {
  const source = [finding.source, finding.causeSource].find((place) => place && !place.repository);
  const properties = [
    ...(source ? [`file=${escapeProperty(source.file)}`, `line=${source.line ?? 1}`] : []),
    `title=Wavegate ${finding.rule}`,
  ];
  return `::${COMMANDS[finding.severity]} ${properties.join(",")}::${escapeData(findingPlainText(finding, rootCount))}`;
}

/** GitHub Actions workflow commands, which put each finding beside its line. */
export function checkGithub(result: CheckResult, withNotes: boolean): string {
  const shown = result.findings.filter(({ severity }) => withNotes || severity !== "note");
  const annotations = shown.map((finding) => annotation(finding, result.alternatives.length));
  return [...annotations, `Wavegate: ${summaryOf(result)}.\n`].join("\n");
}
