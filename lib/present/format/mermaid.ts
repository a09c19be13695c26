import { describeRef } from "@/lib/model/ref";
import type { View } from "@/lib/view/view";
import { mermaidText } from "@/lib/base/escape";
import { briefContentLines, type UnitEntry, type WaveEntry, waveReference, waveTitle } from "./wave-reference";

const ARROWS = { holds: "==>", leaks: "-.->", unknown: "-->" };
const LINES_PER_WAVE = 6;

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

function waveLabel(wave: WaveEntry): string {
  const lines = briefContentLines(wave);
  const shown =
    lines.length > LINES_PER_WAVE + 1 ? [...lines.slice(0, LINES_PER_WAVE), `... ${wave.nodes.length} in all`] : lines;
  return [`<b>${mermaidText(waveTitle(wave))}</b>`, ...shown.map(mermaidText)].join("<br/>");
}

/** A box for each wave, and an arrow for each gate. */
function waveChain(waves: WaveEntry[], prefix: string): string[] {
  return [
    ...waves.map((wave, index) => `${prefix}${index}["${waveLabel(wave)}"]`),
    ...waves.slice(0, -1).map(({ gate }, index) => {
      const arrow = gate ? `${ARROWS[gate.verdict]}|${gate.verdict}|` : "---";
      return `${prefix}${index} ${arrow} ${prefix}${index + 1}`;
    }),
  ];
}

export function unitMermaid({ waves }: UnitEntry): string {
  return ["flowchart LR", ...indented(waveChain(waves, "w"))].join("\n");
}

function subgraph(id: string, title: string, lines: string[]): string[] {
  return [`subgraph ${id}["${mermaidText(title)}"]`, ...indented(["direction LR", ...lines]), "end"];
}

/** A child with one wave and no children is left out: its parent's wave names it. */
function estateLines(entries: UnitEntry[], prefix: string): string[] {
  const parents = new Set(entries.map(({ unit }) => unit.parent));
  const drawn = entries.filter(({ unit, waves }) => !unit.parent || waves.length > 1 || parents.has(unit.id));
  const ids = new Map(drawn.map(({ unit }, index) => [unit.id, `${prefix}${index}`]));
  return drawn.flatMap(({ unit, waves }, index) => [
    ...subgraph(`${prefix}${index}`, describeRef(unit.ref), waveChain(waves, `${prefix}${index}w`)),
    ...(unit.parent && ids.has(unit.parent) ? [`${ids.get(unit.parent)} -->|applies| ${prefix}${index}`] : []),
  ]);
}

export function planMermaid(alternatives: View[]): string {
  const lines = alternatives.flatMap((alternative, index) => {
    const entries = waveReference(alternative);
    if (alternatives.length === 1) return estateLines(entries, "u");
    return subgraph(`r${index}`, alternative.head().root ?? "", estateLines(entries, `r${index}u`));
  });
  return ["flowchart TB", ...indented(lines), ""].join("\n");
}
