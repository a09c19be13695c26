import { countOf } from "@/lib/model/message";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { View } from "@/lib/view/view";
import { scopeOf, coverageReportOfViews } from "@/lib/view/check-result";
import { coverageSentences } from "@/lib/view/coverage";
import { coverageLine, firstFew, coverageBlocks } from "./coverage-text";
import { oneLine } from "@/lib/base/escape";
import { fullName, listSome, locationOf } from "@/lib/model/names";
import { planSummary } from "./plan-summary";
import { reportedText } from "./unit-status-text";
import { type Ink, paint, type Terminal, wrap } from "@/lib/base/terminal";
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

/** A plan of up to this many lines is printed in full by default. */
const SCREEN = 40;

/** `length` is by default `full` for a plan that fits a screen, else `summary`. */
export function planText(alternatives: View[], terminal: Terminal, length?: "full" | "summary"): string {
  const full = length === "summary" ? "" : fullText(alternatives, terminal);
  const isFull = length ? length === "full" : full.split("\n").length <= SCREEN;
  const coverageReport = coverageReportOfViews(alternatives);
  const scope = scopeOf(alternatives).map((sentence) => paint(terminal, "dim", wrap(terminal, sentence, 0)));
  const blocks = isFull
    ? [full, ...coverageBlocks(coverageReport, terminal), [...scope, coverageLine(coverageReport)].join("\n")]
    : [
        planSummary(alternatives, terminal),
        [
          scope[0],
          ...firstFew(coverageSentences(coverageReport), 5, "--full lists them").map((line) => wrap(terminal, line, 0)),
        ].join("\n"),
      ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function fullText(alternatives: View[], terminal: Terminal): string {
  const blocks = alternatives.flatMap((alternative) => {
    const units = waveReference(alternative);
    const heading = `Root ${oneLine(alternative.head().root ?? "")}: ${countOf(units.length, "unit")}`;
    return [
      ...(alternatives.length > 1 ? [paint(terminal, "note", `=== ${heading} ===`)] : []),
      ...units.map((entry) => unitText(entry, terminal)),
    ];
  });
  return blocks.join("\n\n");
}

function unitText({ unit, waves }: UnitEntry, terminal: Terminal): string {
  const notes = [
    reportedText(unit),
    unit.cluster !== HOME_CLUSTER && `to ${unit.cluster}`,
    unit.source && locationOf(unit.source),
  ];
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
