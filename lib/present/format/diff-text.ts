import type { StoriedFinding } from "@/lib/view/views";
import type { FindingChange } from "@/lib/features/diff/model";
import { mergeVerdict, newOnRebuild } from "@/lib/features/diff/merge";
import { planSentence, verdictSentence } from "@/lib/view/change-summary";
import { changePlanBlocks } from "./change-plan-text";
import { findingLine, storyText, type TextOptions } from "./check-text";
import { coverageBlocks } from "./coverage-text";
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
import { oneLine } from "@/lib/base/escape";
import { fullName } from "@/lib/model/names";
import { byStory, countSuffix } from "@/lib/view/stories";
import { paint, wrap } from "@/lib/base/terminal";

const storyLines = (findings: StoriedFinding[]) =>
  byStory(findings).map((story) => findingLine(story[0]) + countSuffix(story));

const changeLines = (changes: FindingChange[]) =>
  changesByStory(changes).map((group) => {
    const [{ before, after }] = group;
    return `${before.severity}[${before.rule}] -> ${findingLine(after)}${countSuffix(group)}`;
  });

export function diffText(diff: NamedDiff, options: TextOptions): string {
  const { merge, units, resources, gates, findings } = diff;
  const section = (title: string, lines: string[]) =>
    lines.length > 0
      ? [[paint(options, "bold", title), ...lines.map((line) => `  ${wrap(options, line, 4)}`)].join("\n")]
      : [];
  const isTold = ({ severity }: StoriedFinding) => options.notes || severity !== "note";
  const stories = (all: StoriedFinding[]) =>
    byStory(all.filter(isTold)).map((story) => storyText(story, diff.roots.length, options));
  const notes = (all: StoriedFinding[]) => storyLines(all.filter((finding) => !isTold(finding)));
  const brought = newOnRebuild(diff);
  const told = stories(brought);
  const rebuild = [
    ...section("Units", [
      ...units.added.map((ref) => `+ ${fullName(ref)}`),
      ...units.removed.map((ref) => `- ${fullName(ref)}`),
    ]),
    ...section(
      "Order settings",
      settingRows(diff.settings).map((cells) => cells.join(": ")),
    ),
    ...section(
      "Moved",
      resources.moved.map(moveCells).map(([name, from, to]) => `${name}: ${from} -> ${to}`),
    ),
    ...section(
      "Gates",
      gates.map(gateCells).map(([name, was, is, why]) => `${name}: ${was} -> ${is}${why && `. ${why}`}`),
    ),
    ...section("Fixed", storyLines(findings.fixed)),
    ...section("Changed", changeLines(findings.changed)),
    ...section("Not fixed, but replaced", changeLines(findings.replaced)),
    ...section(UNSEEN_TITLE, storyLines(findings.unseen)),
    ...section("New notes", notes(brought)),
    ...(told.length > 0 ? [paint(options, "bold", "New findings"), ...told] : []),
  ];
  const blocks = [
    wrap(options, `${verdictSentence(merge)} ${planSentence(merge)}`, 0),
    ...stories(merge.findings),
    ...section("Notes", notes(merge.findings)),
    ...changePlanBlocks(merge.units, options, options.notes),
    ...(rebuild.length > 0 ? [paint(options, "bold", "On a rebuild"), ...rebuild] : []),
    ...coverageBlocks(diff, options, options.notes ? undefined : "--notes"),
    [
      coverageChange(diff),
      `On a rebuild: ${diffSummary(diff)}.`,
      paint(options, "bold", `From ${oneLine(baseText(diff))} to ${oneLine(diff.head)}: ${mergeVerdict(diff)}.`),
    ].join("\n"),
  ];
  return `${blocks.join("\n\n")}\n`;
}
