import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Unresolved } from "@/lib/model/report";
import type { View } from "@/lib/view/view";
import { markdownBlock, markdownCode, markdownTable, markdownText } from "@/lib/base/escape";
import { unitMermaid } from "./mermaid";
import { fullName, listSome } from "@/lib/model/names";
import {
  contentLines,
  emptyReason,
  type UnitEntry,
  waitLines,
  type WaveEntry,
  waveReference,
  waveTitle,
} from "./wave-reference";

const INTRODUCTION = [
  "# Wave reference",
  "<!-- Written by `wavegate plan --format markdown`. Run it again instead of editing this page. -->",
  "A gate **holds** if passing it proves that the providers behind it are ready. Otherwise it **leaks**. " +
    "A wait is **guaranteed** if the provider is always ready first, a **race** if it may not be, " +
    "and a **deadlock** if it never can be.",
];

/**
 * The page that a team commits. It holds no line numbers, commits, times or error texts, so it changes only when the
 * order does.
 */
export function planMarkdown(alternatives: View[]): string {
  const several = alternatives.length > 1;
  const blocks = alternatives.flatMap((alternative) => [
    ...(several ? [`## Root ${markdownText(alternative.head().root ?? "")}`] : []),
    ...waveReference(alternative).flatMap((entry) =>
      unitBlocks(entry, several ? "###" : "##", alternative.head().unresolved),
    ),
  ]);
  return `${[...INTRODUCTION, ...blocks].join("\n\n")}\n`;
}

function unitBlocks(entry: UnitEntry, level: string, unresolved: Unresolved[]): string[] {
  const { unit, waves } = entry;
  const name = fullName(unit.ref);
  const sentences = [
    unit.source && `Defined in ${markdownCode(unit.source.file)}.`,
    unit.cluster !== HOME_CLUSTER && `Deploys to ${markdownText(unit.cluster)}.`,
    waves.length === 0
      ? emptyReason(unit)
      : unresolved.some((part) => part.unit && fullName(part.unit) === name) && "Some of its contents were not read.",
  ].filter(Boolean);
  return [
    `${level} ${markdownText(name)}`,
    ...(sentences.length > 0 ? [sentences.join(" ")] : []),
    ...(waves.length > 1 ? [markdownBlock(unitMermaid(entry), "mermaid")] : []),
    ...(waves.length > 0
      ? [markdownTable(["Wave", "Contents", "Provides", "Waits for", "Gate after it"], waves.map(waveRow))]
      : []),
  ];
}

function waveRow(wave: WaveEntry): string[] {
  const cell = (lines: string[]) => lines.map(markdownText).join("<br>");
  return [
    markdownText(waveTitle(wave)),
    cell(contentLines(wave)),
    markdownText(listSome(wave.provides, 12)),
    cell(waitLines(wave)),
    wave.gate ? `**${wave.gate.verdict}**: ${markdownText(wave.gate.why)}` : "",
  ];
}
