import { countOf } from "@/lib/model/message";
import { findingItem, folded, storyMarkdown } from "./check-markdown";
import { diffSummary, gateCells, moveCells, type NamedDiff } from "./diff-summary";
import { markdownCode, markdownTable, markdownText } from "./escape";
import { fullName } from "./names";

/** The Action finds its earlier comment by this line. */
const MARKER = "<!-- wavegate-diff -->";
/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 60_000;
const MOST_ROWS = 50;

/** A pull request comment. */
export function diffMarkdown(diff: NamedDiff): string {
  const { units, resources, gates, findings } = diff;
  const section = (title: string, blocks: string[]) => (blocks.length > 0 ? [`### ${title}`, ...blocks] : []);
  const notes = findings.new.filter(({ severity }) => severity === "note");
  const faults = findings.new.filter(({ severity }) => severity !== "note");
  const added = resources.added.map(moveCells).map(([name, , place]) => `- ${markdownText(`${name}, in ${place}`)}`);
  const removed = resources.removed
    .map(moveCells)
    .map(([name, place]) => `- ${markdownText(`${name}, from ${place}`)}`);
  const unchanged = findings.unchanged > 0 ? ` Unchanged: ${countOf(findings.unchanged, "finding")}.` : "";
  return fitted([
    MARKER,
    `## Wavegate: ${diffSummary(diff)}`,
    `From ${markdownCode(diff.base)} to ${markdownCode(diff.head)}.${unchanged}`,
    ...section("New findings", [
      ...faults.map((finding) => storyMarkdown([finding], diff.roots.length)),
      ...folded(countOf(notes.length, "note"), capped(notes.map(findingItem))),
    ]),
    ...section(
      "Changed",
      list(
        findings.changed.map(({ before, after }) => `${findingItem(after)}, was ${before.severity} \`${before.rule}\``),
      ),
    ),
    ...section("Fixed", list(findings.fixed.map(findingItem))),
    ...section("Moved", table(["Resource", "From", "To"], resources.moved.map(moveCells))),
    ...section("Gates", table(["Gate", "Before", "After", "Why"], gates.map(gateCells))),
    ...section(
      "Units",
      list([
        ...units.added.map((ref) => `- added: ${markdownText(fullName(ref))}`),
        ...units.removed.map((ref) => `- removed: ${markdownText(fullName(ref))}`),
      ]),
    ),
    ...folded(`${countOf(added.length, "resource")} added`, capped(added)),
    ...folded(`${countOf(removed.length, "resource")} removed`, capped(removed)),
  ]);
}

function capped(items: string[]): string[] {
  return items.length > MOST_ROWS ? [...items.slice(0, MOST_ROWS), `- and ${items.length - MOST_ROWS} more`] : items;
}

function list(items: string[]): string[] {
  return items.length > 0 ? [capped(items).join("\n")] : [];
}

function table(head: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const shown = markdownTable(
    head,
    rows.slice(0, MOST_ROWS).map((cells) => cells.map(markdownText)),
  );
  return rows.length > MOST_ROWS ? [shown, `And ${rows.length - MOST_ROWS} more.`] : [shown];
}

function fitted(blocks: string[]): string {
  let text = "";
  for (const block of blocks) {
    if (text.length + block.length > MOST_CHARACTERS)
      return `${text}The rest does not fit here. \`wavegate diff\` prints it.\n`;
    text += `${block}\n\n`;
  }
  return text.slice(0, -1);
}
