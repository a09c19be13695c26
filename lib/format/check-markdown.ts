import { countOf } from "@/lib/model/message";
import type { Unresolved } from "@/lib/model/report";
import {
  groupByStory,
  scopeOf,
  summaryOf,
  unresolvedSentence,
  type CheckResult,
  type ToldFinding,
} from "./check-result";
import { markdownBlock, markdownCode, markdownText } from "./escape";
import { type Fact, factsOf, splitListing } from "./finding-facts";
import { locationOf } from "./names";

export function checkMarkdown(result: CheckResult): string {
  const notes = result.findings.filter(({ severity }) => severity === "note");
  const stories = groupByStory(
    result.findings.filter(({ severity }) => severity !== "note"),
    result.alternatives,
  );
  const blocks = [
    `## Wavegate: ${summaryOf(result)}`,
    markdownText(scopeOf(result.alternatives).join(" ")),
    ...stories.map((story) => storyMarkdown(story, result.alternatives.length)),
    ...folded(countOf(notes.length, "note"), notes.map(findingItem)),
    ...unresolvedMarkdown(result.unresolved),
  ];
  return `${blocks.join("\n\n")}\n`;
}

export function storyMarkdown([lead, ...others]: [ToldFinding, ...ToldFinding[]], rootCount: number): string {
  const facts = [
    ...(lead.source ? [`- **where:** ${markdownCode(locationOf(lead.source))}`] : []),
    ...factsOf(lead, rootCount).map(factItem),
    ...(others.length > 0 ? ["- **also:**", ...others.map((other) => `  ${findingItem(other)}`)] : []),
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

export function findingItem({ severity, rule, message, source }: ToldFinding): string {
  return `- ${severity} \`${rule}\`: ${markdownText(message)}${source ? ` (${markdownCode(locationOf(source))})` : ""}`;
}

/** One block that opens on a click, or none when there are no items. `title` holds no user's text. */
export function folded(title: string, items: string[]): string[] {
  return items.length > 0 ? [`<details><summary>${title}</summary>\n\n${items.join("\n")}\n\n</details>`] : [];
}

function unresolvedMarkdown(unresolved: Unresolved[]): string[] {
  const items = unresolved.map((part) => `- ${markdownText(unresolvedSentence(part))}`);
  return folded(`${countOf(unresolved.length, "part")} not read`, items);
}
