import { countOf } from "@/lib/model/message";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { View } from "@/lib/view/view";
import { scopeOf, unresolvedOf } from "./check-result";
import { unresolvedText } from "./check-text";
import { oneLine } from "./escape";
import { fullName, listSome, locationOf } from "./names";
import { type Ink, paint, type Terminal, wrap } from "./terminal";
import {
  contentLines,
  emptyReason,
  type UnitEntry,
  waitLines,
  type WaveEntry,
  waveReference,
  waveTitle,
} from "./wave-reference";

const GATE_INKS: Record<string, Ink> = { holds: "good", leaks: "warning" };

export function planText(alternatives: View[], terminal: Terminal): string {
  const blocks = alternatives.flatMap((alternative) => {
    const units = waveReference(alternative);
    const heading = `Root ${oneLine(alternative.head().root ?? "")}: ${countOf(units.length, "unit")}`;
    return [
      ...(alternatives.length > 1 ? [paint(terminal, "note", `=== ${heading} ===`)] : []),
      ...units.map((entry) => unitText(entry, terminal)),
    ];
  });
  const scope = scopeOf(alternatives).map((sentence) => paint(terminal, "dim", wrap(terminal, sentence, 0)));
  return `${[...blocks, ...unresolvedText(unresolvedOf(alternatives), terminal, true), scope.join("\n")].join("\n\n")}\n`;
}

function unitText({ unit, waves }: UnitEntry, terminal: Terminal): string {
  const notes = [unit.cluster !== HOME_CLUSTER && `to ${unit.cluster}`, unit.source && locationOf(unit.source)];
  const heading = `${paint(terminal, "bold", oneLine(fullName(unit.ref)))}  ${paint(terminal, "dim", oneLine(notes.filter(Boolean).join(", ")))}`;
  const body = waves.length > 0 ? waves.flatMap((wave) => waveLines(wave, terminal)) : [`  ${emptyReason(unit)}`];
  return [heading.trimEnd(), ...body].join("\n");
}

function waveLines(wave: WaveEntry, terminal: Terminal): string[] {
  const indented = (text: string) => `    ${wrap(terminal, text, 6)}`;
  const { gate, state, provides } = wave;
  const remarks = [
    ...(provides.length > 0 ? [`provides ${listSome(provides, 8)}`] : []),
    ...waitLines(wave).map((line) => `waits for ${line}`),
  ];
  const gateLine = gate && `  ${wrap(terminal, `-- gate ${gate.verdict}: ${gate.why}`, 5)}`;
  return [
    `  ${oneLine(waveTitle(wave))}${state === "planned" ? "" : `: ${state.replaceAll("-", " ")}`}`,
    ...contentLines(wave, Infinity).map(indented),
    ...remarks.map((remark) => paint(terminal, "dim", indented(remark))),
    ...(gateLine ? [paint(terminal, GATE_INKS[gate.verdict] ?? "dim", gateLine)] : []),
  ];
}
