import { countOf } from "@/lib/model/message";
import { groupByStory, scopeOf, summaryOf, type CheckResult, type ReportedFinding } from "@/lib/view/check-result";
import { cureText, reasonLines, type CoverageReport } from "@/lib/view/coverage";
import { planSentence, verdictSentence, type ChangeSummary } from "@/lib/view/change-summary";
import { resourceSentence, unitSentence } from "./change-plan-text";
import { coverageLine } from "./coverage-text";
import { markdownBlock, markdownCode, markdownText } from "@/lib/base/escape";
import { type Fact, factsOf, splitListing } from "./finding-facts";
import { locationOf } from "@/lib/model/names";
import { byStory, countSuffix, followersSentence } from "@/lib/view/stories";

export const MOST_ROWS = 50;
const MOST_FOLLOWERS = 10;

export function checkMarkdown(result: CheckResult): string {
  const notes = result.findings.filter(({ severity }) => severity === "note");
  const stories = groupByStory(
    result.findings.filter(({ severity }) => severity !== "note"),
    result.alternatives,
  );
  const blocks = [
    `## Wavegate: ${summaryOf(result)}`,
    ...(result.change ? [`**${verdictSentence(result.change)}** ${planSentence(result.change)}`] : []),
    markdownText(scopeOf(result.alternatives).join(" ")),
    ...(result.coverageReport.blind ? [`**${markdownText(result.coverageReport.blind)}**`] : []),
    coverageLine(result.coverageReport),
    ...stories.map((story) => storyMarkdown(story, result.alternatives.length)),
    ...changePlanMarkdown(result.change?.units ?? []),
    ...folded(countOf(notes.length, "note"), byStory(notes).map(storyItem)),
    ...coverageMarkdown(result.coverageReport),
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** The plan of a change as one folded list. */
export function changePlanMarkdown(units: ChangeSummary["units"]): string[] {
  const items = units.map((unit) => {
    const lines = unit.waves.flatMap(({ label, resources }) =>
      resources.map((resource) => `- ${markdownText(`${label}: ${resourceSentence(resource)}`)}`),
    );
    return [`- ${markdownText(unitSentence(unit))}`, ...capped(lines, MOST_FOLLOWERS)].join("\n  ");
  });
  return folded("Plan", capped(items));
}

export function storyMarkdown([lead, ...others]: [ReportedFinding, ...ReportedFinding[]], rootCount: number): string {
  const unlike = capped(others.filter(({ rule }) => rule !== lead.rule).map(findingItem), MOST_FOLLOWERS);
  const facts = [
    ...(lead.source ? [`- **where:** ${markdownCode(locationOf(lead.source))}`] : []),
    ...factsOf(lead, rootCount).map(factItem),
    ...(others.length > 0
      ? [`- **also:** ${markdownText(followersSentence([lead, ...others]))}`, ...unlike.map((item) => `  ${item}`)]
      : []),
  ];
  return `**${lead.severity}** \`${lead.rule}\`: ${markdownText(lead.message)}\n\n${facts.join("\n")}`;
}

function factItem({ label, lines, verbatim }: Fact): string {
  const block = (text: string, language?: string) => `\n${markdownBlock(text, language).replace(/^/gm, "  ")}`;
  if (verbatim) return `- **${label}:**${block(lines.join("\n"), "sh")}`;
  if (lines.length > 1) return [`- **${label}:**`, ...lines.map(markdownText)].join("\n  - ");
  const { prose, listing } = splitListing(lines.join());
  return `- **${label}:** ${markdownText(prose)}${listing && block(listing)}`;
}

export function findingItem({ severity, rule, message, source }: ReportedFinding): string {
  return `- ${severity} \`${rule}\`: ${markdownText(message)}${source ? ` (${markdownCode(locationOf(source))})` : ""}`;
}

/** One block that opens on a click, or none when there are no items. `title` holds no user's text. */
export function folded(title: string, items: string[]): string[] {
  return items.length > 0 ? [`<details><summary>${title}</summary>\n\n${items.join("\n")}\n\n</details>`] : [];
}

export function capped(items: string[], limit = MOST_ROWS): string[] {
  return items.length > limit ? [...items.slice(0, limit), `- and ${items.length - limit} more`] : items;
}

/** A story in one line. */
export function storyItem(story: [ReportedFinding, ...ReportedFinding[]]): string {
  return findingItem(story[0]) + countSuffix(story);
}

/** What was not read, by cure, and what was assumed. */
export function coverageMarkdown({ notRead, assumptions }: CoverageReport): string[] {
  const item = (text: string) => `- ${markdownText(text)}`;
  const cures = notRead.flatMap((cure) => [
    item(cureText(cure)),
    ...capped(reasonLines(cure, 3).map(item), MOST_FOLLOWERS).map((line) => `  ${line}`),
  ]);
  return [...folded("Not read, by cure", cures), ...folded("Assumed", capped(assumptions.map(item)))];
}
