import { groupBy } from "@/lib/base/collections";
import { countOf } from "@/lib/model/message";
import type { View } from "@/lib/view/view";
import { firstFew } from "./coverage-text";
import { oneLine } from "@/lib/base/escape";
import { fullName, listSome } from "@/lib/model/names";
import { paint, type Terminal } from "@/lib/base/terminal";
import { type UnitEntry, type WaveEntry, waveReference, waveTitle } from "./wave-reference";

/** The lines of a screen that the coverage leaves for the plan. */
const ROOM = 24;
const MOST_ROOTS = 8;
const REST = "--full shows all";

function gateTally(entries: UnitEntry[]): string {
  const gates = entries.flatMap(({ waves }) => waves.flatMap(({ gate }) => gate ?? []));
  const count = (verdict: string) => gates.filter((gate) => gate.verdict === verdict).length;
  if (gates.length === 0) return "no gates";
  const unknown = count("unknown") > 0 ? `, ${count("unknown")} unknown` : "";
  return `${countOf(gates.length, "gate")} (${count("holds")} holding, ${count("leaks")} leaking${unknown})`;
}

function waveLine(wave: WaveEntry, terminal: Terminal): string {
  const { nodes, gate } = wave;
  // Operators are what the later waves wait for.
  const units = nodes.filter(({ child }) => child).sort((a, b) => +(b.role === "operator") - +(a.role === "operator"));
  const contents = [
    units.length > 0 &&
      listSome(
        units.map(({ ref }) => ref.name),
        3,
      ),
    nodes.length > units.length && countOf(nodes.length - units.length, "resource"),
  ];
  const verdict = gate ? paint(terminal, gate.verdict === "leaks" ? "warning" : "dim", ` -- gate ${gate.verdict}`) : "";
  return `  ${oneLine(`${waveTitle(wave)}: ${contents.filter(Boolean).join("; ")}`)}${verdict}`;
}

/** A line for each wave of each unit, for as long as there is room. The units that order the most come first. */
function orderLines(entries: UnitEntry[], room: number, terminal: Terminal): string[] {
  const children = groupBy(entries, ({ unit }) => unit.parent);
  const weight = ({ unit, waves }: UnitEntry) => (children.get(unit.id)?.length ?? 0) + waves.length;
  const ordering = entries
    .filter((entry) => entry.waves.length > 1 || weight(entry) > 2)
    .sort((a, b) => weight(b) - weight(a));
  const lines: string[] = [];
  let shown = 0;
  for (const { unit, waves } of ordering) {
    const left = room - lines.length - 2;
    if (left < Math.min(waves.length, 3)) break;
    const own = waves.map((wave) => waveLine(wave, terminal));
    const hidden = own.length - left;
    lines.push(
      paint(terminal, "bold", oneLine(fullName(unit.ref))),
      ...(hidden > 0 ? [...own.slice(0, left - 1), `  and ${hidden + 1} more waves`] : own),
    );
    shown++;
  }
  const rest = entries.length - shown;
  return rest > 0 ? [...lines, `${countOf(rest, shown > 0 ? "more unit" : "unit")}; ${REST}.`] : lines;
}

/** The plan on one screen, however large the estate. */
export function planSummary(alternatives: View[], terminal: Terminal): string {
  const roots = alternatives.map((each) => ({ name: each.head().root, entries: waveReference(each) }));
  const [largest] = roots.toSorted((a, b) => b.entries.length - a.entries.length);
  const headings = firstFew(
    roots.map(({ name, entries }) =>
      oneLine(`${name ? `Root ${name}: ` : ""}${countOf(entries.length, "unit")}, ${gateTally(entries)}`),
    ),
    MOST_ROOTS,
    REST,
  );
  const chosen = roots.length > 1 ? [oneLine(`The largest is ${largest?.name}; --root picks another.`)] : [];
  const room = ROOM - headings.length - chosen.length - 1;
  return [...headings, "", ...chosen, ...orderLines(largest?.entries ?? [], room, terminal)].join("\n");
}
