import { groupBy } from "@/lib/model/collections";
import { countOf } from "@/lib/model/message";
import type { UnitSummary, Verdict } from "@/lib/model/report";
import { figure } from "./fold-cell";
import { toneRank } from "./marks";
import { routeLinks } from "./route-links";
import { GRID, spanOf, type Card, type Column, type Link, type Scene } from "./scene";
import { unitMark } from "./unit-mark";

type Unit = UnitSummary<string>;

const MOST_ROWS = 9;
const MOST_DEPTH = 4;
const MOST_LINKS = 80;
const COLUMN_GAP = 180;
const LINES: Record<Verdict, Link["line"]> = {
  guaranteed: "solid",
  race: "dashed",
  deadlock: "solid",
  unknown: "dotted",
};

/** The longest chain of needs behind each unit. The cap ends cycles. */
function depthsOf(units: readonly Unit[]): Map<string, number> {
  let depths = new Map(units.map((unit) => [unit.id, 0]));
  for (let round = 0; round < MOST_DEPTH; round++) {
    const known = depths;
    const depthOf = (unit: Unit) =>
      unit.needs.reduce((most, need) => Math.max(most, (known.get(need.unit) ?? -1) + 1), 0);
    depths = new Map(units.map((unit) => [unit.id, depthOf(unit)]));
  }
  return depths;
}

function operatorsByUnit(units: readonly Unit[]): Map<string, Set<string>> {
  const operators = new Map<string, Set<string>>();
  for (const need of units.flatMap((unit) => unit.needs)) {
    operators.set(need.unit, (operators.get(need.unit) ?? new Set<string>()).add(need.operator.name));
  }
  return operators;
}

/** Units that provide nothing, and need the same in the same state, share a card. */
function pileUp(units: readonly Unit[], operators: ReadonlyMap<string, Set<string>>): Unit[][] {
  const needsOf = (unit: Unit) => unit.needs.map((need) => `${need.unit} ${need.verdict}`).sort();
  const keyOf = (unit: Unit) => (operators.has(unit.id) ? unit.id : [unitMark(unit).word, ...needsOf(unit)].join());
  const all = [...groupBy(units, keyOf).values()];
  return all.length > MOST_ROWS ? [...all.slice(0, MOST_ROWS - 1), all.slice(MOST_ROWS - 1).flat()] : all;
}

function cardOf(pile: readonly Unit[], operators: ReadonlyMap<string, Set<string>>, x: number, row: number): Card[] {
  const [first] = pile;
  if (!first) return [];
  const mark = unitMark(first);
  const alike = pile.filter((unit) => unitMark(unit).word === mark.word).length;
  const provided = operators.get(first.id);
  const kind = provided ? `Operator: ${[...provided].join(", ")}` : first.ref.kind;
  const word = pile.length === 1 ? first.status : alike < pile.length ? `${alike} of them: ${mark.word}` : mark.word;
  const names = pile.slice(0, 3).map((unit) => unit.ref.name);
  return [
    {
      id: first.id,
      members: pile.map((unit) => unit.id),
      eyebrow: pile.length === 1 ? kind : `${figure(pile.length)} units`,
      title: names.join(", "),
      mark: { ...mark, word },
      x,
      y: GRID.header + GRID.lanePadding + row * (GRID.cardHeight + GRID.rowGap),
    },
  ];
}

function linksOf(units: readonly Unit[], cards: readonly Card[]): Link[] {
  const cardFor = new Map(cards.flatMap((card) => card.members.map((member) => [member, card] as const)));
  const links = new Map<string, Link>();
  for (const unit of units) {
    for (const { unit: provider, operator, verdict } of unit.needs) {
      const from = cardFor.get(provider);
      const to = cardFor.get(unit.id);
      if (!from || !to || from === to || links.has(`${from.id} ${to.id}`)) continue;
      const broken = verdict === "deadlock" || (from.mark.tone === "bad" && to.mark.tone === "bad");
      const tone = broken ? "bad" : verdict === "race" && to.mark.tone === "warn" ? "warn" : "idle";
      const label = `${unit.ref.name} needs ${operator.name}: ${verdict}`;
      links.set(`${from.id} ${to.id}`, { from: from.id, to: to.id, tone, line: LINES[verdict], label });
    }
  }
  return [...links.values()].sort((a, b) => toneRank(b.tone) - toneRank(a.tone));
}

/** Which units need which operators. Units come worst first, and those that fit no more are folded from the end. */
export function layoutEstate(allUnits: readonly Unit[]): Scene {
  const operators = operatorsByUnit(allUnits);
  const units = allUnits.filter((unit) => unit.needs.length > 0 || operators.has(unit.id));
  const depths = depthsOf(units);
  const levels = [...new Set(depths.values())].sort((a, b) => a - b);
  const columns: Column[] = [];
  const cards = levels.flatMap((level, index) => {
    const members = units.filter((unit) => depths.get(unit.id) === level);
    const x = GRID.trackGap + index * (GRID.cardWidth + COLUMN_GAP);
    const title = level === 0 ? "Operators" : level === 1 ? "Need them" : "Need those in turn";
    columns.push({ id: String(level), x, width: GRID.cardWidth, title, note: countOf(members.length, "unit") });
    return pileUp(members, operators).flatMap((pile, row) => cardOf(pile, operators, x, row));
  });
  const links = linksOf(units, cards);
  const apart = allUnits.length - units.length;
  return {
    width: 2 * GRID.trackGap + spanOf(levels.length, GRID.cardWidth, COLUMN_GAP),
    height: Math.max(0, ...cards.map((card) => card.y)) + GRID.cardHeight + GRID.lanePadding,
    columns,
    lanes: [],
    cards,
    links: routeLinks(cards, links.slice(-MOST_LINKS)),
    folded: [
      ...(cards.length < units.length ? [`${figure(units.length)} units folded into ${cards.length} cards`] : []),
      ...(links.length > MOST_LINKS ? [`${countOf(links.length - MOST_LINKS, "need")} not drawn`] : []),
      ...(apart > 0 ? [`${countOf(apart, "unit")} with no operator in common left out`] : []),
    ],
  };
}
