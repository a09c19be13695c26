import type { Finding } from "@/lib/model/finding";
import type { Source } from "@/lib/model/ref";
import { unreadCount } from "@/lib/analysis/report/coverage";
import {
  groupByStory,
  liveUnitsOf,
  scopeOf,
  summaryOf,
  type CheckResult,
  type ReportedFinding,
} from "@/lib/view/check-result";
import { planSentence, verdictSentence } from "@/lib/view/change-summary";
import { changePlanBlocks } from "./change-plan-text";
import { coverageLine, firstFew, coverageBlocks } from "./coverage-text";
import { oneLine } from "@/lib/base/escape";
import type { ExcerptLine } from "./excerpt";
import { type Fact, factsOf, splitListing } from "./finding-facts";
import { unitStatusBlocks } from "./unit-status-text";
import { locationOf } from "@/lib/model/names";
import { followersSentence } from "@/lib/view/stories";
import { paint, type Terminal, wrap } from "@/lib/base/terminal";

export interface TextOptions extends Terminal {
  /** Print the notes, every finding of a story and every unread part, which are otherwise only counted. */
  notes: boolean;
  excerpt(source: Source): ExcerptLine[];
}

const LABEL_WIDTH = 10;
const MOST_FOLLOWERS = 10;

export function checkText(result: CheckResult, options: TextOptions): string {
  const shown = result.findings.filter(({ severity }) => options.notes || severity !== "note");
  const folded = result.findings.length - shown.length;
  const stories = shown.length > 0 ? groupByStory(shown, result.alternatives) : [];
  const { coverageReport, change } = result;
  const ink =
    result.findings[0]?.severity ??
    (coverageReport.blind || change?.verdict === "unknown" || unreadCount(coverageReport.coverage) > 0
      ? "bold"
      : "good");
  const footer = [
    ...scopeOf(result.alternatives).map((sentence) => paint(options, "dim", wrap(options, sentence, 0))),
    coverageLine(coverageReport),
    ...(change ? [`${planSentence(change)} ${verdictSentence(change)}`] : []),
    paint(options, ink, `Result: ${summaryOf(result)}.`) + (folded > 0 ? " --notes shows the notes." : ""),
  ];
  const blocks = [
    ...changePlanBlocks(change?.units ?? [], options, options.notes),
    ...stories.map((story) => storyText(story, result.alternatives.length, options)),
    ...unitStatusBlocks(liveUnitsOf(result.alternatives), options, options.notes),
    ...coverageBlocks(coverageReport, options, options.notes ? undefined : "--notes"),
    footer.join("\n"),
  ];
  return `${blocks.join("\n\n")}\n`;
}

type FindingHeading = Pick<Finding<string>, "severity" | "rule" | "message">;

export function findingLine({ severity, rule, message }: FindingHeading): string {
  return `${severity}[${rule}]: ${message}`;
}

export function headingText(finding: FindingHeading, terminal: Terminal): string {
  const text = wrap(terminal, findingLine(finding), 2);
  const cut = text.indexOf(":") + 1;
  return paint(terminal, finding.severity, text.slice(0, cut)) + paint(terminal, "bold", text.slice(cut));
}

/** The leading finding in full, and the count of the others. */
export function storyText(
  [lead, ...others]: [ReportedFinding, ...ReportedFinding[]],
  rootCount: number,
  options: TextOptions,
): string {
  const facts = [...factsOf(lead, rootCount), { label: "id", lines: [lead.id] }];
  if (others.length > 0) facts.push({ label: "also", lines: followerLines([lead, ...others], options.notes) });
  return [
    headingText(lead, options),
    ...(lead.source ? sourceLines(lead.source, options) : []),
    ...facts.map((fact) => factText(fact, options)),
  ].join("\n");
}

/** Findings of the leader's own rule say the same again, so they are only counted. */
function followerLines(story: [ReportedFinding, ...ReportedFinding[]], all: boolean): string[] {
  const [lead, ...others] = story;
  const lines = others
    .filter(({ rule }) => all || rule !== lead.rule)
    .map((other) => {
      const place = other.source ? `${locationOf(other.source)}: ` : "";
      const fix = other.rule !== lead.rule && other.advice ? ` ${other.advice}` : "";
      return `${place}${findingLine(other)}${fix}`;
    });
  return [`${followersSentence(story)}.`, ...(all ? lines : firstFew(lines, MOST_FOLLOWERS, "--notes lists them"))];
}

function sourceLines(source: Source, options: TextOptions): string[] {
  const margin = (text: string, mark: string) => paint(options, "dim", `${text.padStart(LABEL_WIDTH - 1)} ${mark}`);
  return [
    `${paint(options, "dim", "-->".padStart(LABEL_WIDTH + 1))} ${oneLine(locationOf(source))}`,
    ...options.excerpt(source).map(({ number, text }) => {
      const indent = " ".repeat(text.length - text.trimStart().length);
      return `${margin(String(number), "|")} ${indent}${oneLine(text)}`;
    }),
  ];
}

export function factText({ label, lines, verbatim }: Fact, terminal: Terminal): string {
  const indent = LABEL_WIDTH + 2;
  const body = lines
    .map(splitListing)
    .flatMap(({ prose, listing }) => [
      verbatim ? prose : wrap(terminal, prose, indent),
      ...(listing ? listing.split("\n").map((line) => (verbatim ? line : `  ${line}`)) : []),
    ]);
  return `${paint(terminal, "dim", `${label.padStart(LABEL_WIDTH)}:`)} ${body.join(`\n${" ".repeat(indent)}`)}`;
}
