import type { Finding } from "@/lib/model/finding";
import { findingLine, storyText, type TextOptions } from "./check-text";
import { diffSummary, gateCells, moveCells, type NamedDiff } from "./diff-summary";
import { oneLine } from "./escape";
import { fullName } from "./names";
import { paint, wrap } from "./terminal";

export function diffText(diff: NamedDiff, options: TextOptions): string {
  const { units, resources, gates, findings } = diff;
  const section = (title: string, lines: string[]) =>
    lines.length > 0
      ? [[paint(options, "bold", title), ...lines.map((line) => `  ${wrap(options, line, 4)}`)].join("\n")]
      : [];
  const isTold = ({ severity }: Finding<string>) => options.notes || severity !== "note";
  const told = findings.new.filter(isTold).map((finding) => storyText([finding], diff.roots.length, options));
  const blocks = [
    ...section("Units", [
      ...units.added.map((ref) => `+ ${fullName(ref)}`),
      ...units.removed.map((ref) => `- ${fullName(ref)}`),
    ]),
    ...section(
      "Moved",
      resources.moved.map(moveCells).map(([name, from, to]) => `${name}: ${from} -> ${to}`),
    ),
    ...section(
      "Gates",
      gates.map(gateCells).map(([name, was, is, why]) => `${name}: ${was} -> ${is}${why && `. ${why}`}`),
    ),
    ...section("Fixed", findings.fixed.map(findingLine)),
    ...section(
      "Changed",
      findings.changed.map(({ before, after }) => `${before.severity}[${before.rule}] -> ${findingLine(after)}`),
    ),
    ...section("New notes", findings.new.filter((finding) => !isTold(finding)).map(findingLine)),
    ...(told.length > 0 ? [paint(options, "bold", "New findings"), ...told] : []),
    `From ${oneLine(diff.base)} to ${oneLine(diff.head)}: ${diffSummary(diff)}.`,
  ];
  return `${blocks.join("\n\n")}\n`;
}
