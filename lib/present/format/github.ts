import { type CheckResult, groupByStory, summaryOf, type ReportedFinding } from "@/lib/view/check-result";
import { planSentence, verdictSentence } from "@/lib/view/change-summary";
import { coverageSentences } from "@/lib/view/coverage";
import { oneLine, printable } from "@/lib/base/escape";
import { findingPlainText } from "./finding-facts";
import { followersSentence } from "@/lib/view/stories";

const COMMANDS = { error: "error", warning: "warning", note: "notice" };

const escapeData = (text: string) => printable(text).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function annotation(story: [ReportedFinding, ...ReportedFinding[]], rootCount: number): string {
  const [finding] = story;
  const also = story.length > 1 ? `\nalso: ${followersSentence(story)}` : "";
  const source = [finding.source, finding.causeSource].find((place) => place && !place.repository);
  const properties = [
    ...(source ? [`file=${escapeProperty(source.file)}`, `line=${source.line ?? 1}`] : []),
    `title=Wavegate ${finding.rule}`,
  ];
  return `::${COMMANDS[finding.severity]} ${properties.join(",")}::${escapeData(findingPlainText(finding, rootCount) + also)}`;
}

/** GitHub Actions workflow commands, which put each story beside the line of its leading finding. */
export function checkGithub(result: CheckResult, withNotes: boolean): string {
  const shown = result.findings.filter(({ severity }) => withNotes || severity !== "note");
  const annotations = groupByStory(shown, result.alternatives).map((story) =>
    annotation(story, result.alternatives.length),
  );
  const { coverageReport, change } = result;
  if (coverageReport.blind) annotations.push(`::error title=Wavegate coverage::${escapeData(coverageReport.blind)}`);
  // With this prefix, no name from a repository can start a workflow command.
  const log = [
    ...coverageSentences(coverageReport),
    ...(change ? [planSentence(change), verdictSentence(change)] : []),
    `${summaryOf(result)}.`,
  ].map((line) => `Wavegate: ${oneLine(line)}\n`);
  return [...annotations, log.join("")].join("\n");
}
