import { upperFirst } from "@/lib/base/upper-first";
import { mergeVerdict, newOnRebuild, type Merge } from "@/lib/features/diff/merge";
import type { FindingChange } from "@/lib/features/diff/model";
import { countOf } from "@/lib/model/message";
import { planSentence, verdictSentence } from "@/lib/view/change-summary";
import {
  capped,
  changePlanMarkdown,
  findingItem,
  folded,
  MOST_ROWS,
  coverageMarkdown,
  storyItem,
  storyMarkdown,
} from "./check-markdown";
import {
  baseText,
  changesByStory,
  coverageChange,
  diffSummary,
  gateCells,
  moveCells,
  type NamedDiff,
  settingRows,
  UNSEEN_TITLE,
} from "./diff-summary";
import { markdownCode, markdownTable, markdownText } from "@/lib/base/escape";
import { fullName } from "@/lib/model/names";
import { byStory, countSuffix } from "@/lib/view/stories";

/** The Action finds its earlier comment by this line. */
const MARKER = "<!-- wavegate-diff -->";
/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 60_000;

/** The one line under the verdict: the worst that happens, or why it is not known. */
function reasonOf({ merge, blind }: NamedDiff): string {
  const [worst, ...others] = byStory(merge.findings.filter(({ severity }) => severity !== "note"));
  if (!worst) return blind ?? verdictSentence(merge);
  return `${worst[0].message}${others.length > 0 ? ` And ${countOf(others.length, "more problem")}.` : ""}`;
}

/** A pull request comment. Its first three lines say whether the merge is safe. */
export function diffMarkdown(diff: NamedDiff): string {
  const { units, resources, gates, findings } = diff;
  const section = (title: string, blocks: string[]) => (blocks.length > 0 ? [`### ${title}`, ...blocks] : []);
  const told = (all: Merge["findings"]) => {
    const notes = all.filter(({ severity }) => severity === "note");
    return [
      ...byStory(all.filter(({ severity }) => severity !== "note")).map((story) =>
        storyMarkdown(story, diff.roots.length),
      ),
      ...folded(countOf(notes.length, "note"), capped(byStory(notes).map(storyItem))),
    ];
  };
  const added = resources.added.map(moveCells).map(([name, , place]) => `- ${markdownText(`${name}, in ${place}`)}`);
  const removed = resources.removed
    .map(moveCells)
    .map(([name, place]) => `- ${markdownText(`${name}, from ${place}`)}`);
  const unchanged = findings.unchanged > 0 ? ` Unchanged: ${countOf(findings.unchanged, "finding")}.` : "";
  return fitted([
    [MARKER, `## Wavegate: ${mergeVerdict(diff)}`, markdownText(reasonOf(diff))].join("\n"),
    `${planSentence(diff.merge)} From ${markdownCode(baseText(diff))} to ${markdownCode(diff.head)}.`,
    ...told(diff.merge.findings),
    ...changePlanMarkdown(diff.merge.units),
    "## On a rebuild",
    `${upperFirst(diffSummary(diff))}.${unchanged} ${coverageChange(diff)}`,
    ...section("New findings", told(newOnRebuild(diff))),
    ...section("Not fixed, but replaced", list(changeItems(findings.replaced))),
    ...section(UNSEEN_TITLE, list(byStory(findings.unseen).map(storyItem))),
    ...section("Changed", list(changeItems(findings.changed))),
    ...section("Fixed", list(byStory(findings.fixed).map(storyItem))),
    ...section("Order settings", table(["Unit", "Change"], settingRows(diff.settings))),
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
