import type { Story } from "@/lib/model/finding";
import type { Evidence, Remedy } from "@/lib/model/health";
import { countOf } from "@/lib/model/message";
import { markdownBlock, markdownText } from "@/lib/base/escape";
import { evidenceLines } from "./finding-facts";
import { fullName, listSome, timeText } from "@/lib/model/names";

/** A story as Markdown, to paste into a ticket or an incident channel. `link` is its address in the dashboard, and `asOf` the moment that it tells of. */
export function incidentNote(story: Story<string>, link?: string, asOf?: number): string {
  const { title, detail, evidence, remedy, advice } = story;
  const blocks = [
    `### ${markdownText(title)}`,
    detail && markdownText(detail),
    factsOf(story, asOf).join("\n"),
    evidence.length > 0 && `**Evidence**\n\n${evidence.flatMap(evidenceItems).join("\n")}`,
    ...(remedy ? remedyBlocks(remedy) : []),
    advice && `**What to change in Git.** ${markdownText(advice)}`,
    link && /^https?:\/\//.test(link) && `[Open in Wavegate](<${link.replace(/[<>\s\\]/g, encodeURIComponent)}>)`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function factsOf({ severity, rule, when, cause, since, heldUp }: Story<string>, asOf: number | undefined): string[] {
  const facts = [`- **Finding:** ${severity}, \`${rule}\`, ${when === "now" ? "on the live cluster" : `on a ${when}`}`];
  if (cause) facts.push(`- **Cause:** ${markdownText(fullName(cause))}`);
  if (since !== undefined) facts.push(`- **Since:** ${timeText(since)}`);
  if (asOf !== undefined && when === "now") facts.push(`- **As of:** ${timeText(asOf)}`);
  if (heldUp.units.length > 0) {
    const resources = heldUp.resources > 0 ? `${countOf(heldUp.resources, "resource")} in ` : "";
    facts.push(`- **Affects:** ${resources}${markdownText(listSome(heldUp.units, 10))}`);
  }
  return facts;
}

function evidenceItems(evidence: Evidence<string>): string[] {
  return evidenceLines(evidence).map((line, index) => `${index > 0 ? "  " : ""}- ${markdownText(line)}`);
}

function remedyBlocks({ advice, command, destroys }: Remedy<string>): (string | undefined)[] {
  return [
    `**What to do now.** ${markdownText(advice)}`,
    command && markdownBlock(command, "sh"),
    destroys && `**Careful.** ${markdownText(destroys)}`,
  ];
}
