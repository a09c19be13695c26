import type { FindingChange } from "@/lib/features/diff/model";
import { countOf } from "@/lib/model/message";
import { capped, findingItem, folded, MOST_ROWS, coverageMarkdown, storyItem, storyMarkdown } from "./check-markdown";
import {
  baseText,
  changesByStory,
  coverageChange,
  diffSummary,
  gateCells,
  moveCells,
  type NamedDiff,
  UNSEEN_TITLE,
} from "./diff-summary";
import { markdownCode, markdownTable, markdownText } from "@/lib/base/escape";
import { fullName } from "@/lib/model/names";
import { byStory, countSuffix } from "@/lib/view/stories";

/** The Action finds its earlier comment by this line. */
const MARKER = "<!-- wavegate-diff -->";
/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 60_000;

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
    `From ${markdownCode(baseText(diff))} to ${markdownCode(diff.head)}.${unchanged}`,
    ...(diff.blind ? [`**${markdownText(diff.blind)}**`] : []),
    coverageChange(diff),
    ...section("New findings", [
      ...byStory(faults).map((story) => storyMarkdown(story, diff.roots.length)),
      ...folded(countOf(notes.length, "note"), capped(byStory(notes).map(storyItem))),
    ]),
    ...section("Not fixed, but replaced", list(changeItems(findings.replaced))),
    ...section(UNSEEN_TITLE, list(byStory(findings.unseen).map(storyItem))),
    ...section("Changed", list(changeItems(findings.changed))),
    ...section("Fixed", list(byStory(findings.fixed).map(storyItem))),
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
    ...coverageMarkdown(diff),
  ]);
}

function changeItems(changes: FindingChange[]): string[] {
  return changesByStory(changes).map((group) => {
    const [{ before, after }] = group;
    return `${findingItem(after)}, was ${before.severity} \`${before.rule}\`${countSuffix(group)}`;
  });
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
