import type { UnitView } from "@/lib/view/views";
import { countOf } from "@/lib/model/message";
import type { NodeReport, WaveSummary } from "@/lib/model/report";
import { chooseLinks } from "./choose-links";
import { foldCell } from "./fold-cell";
import { toneRank, WAVE_MARKS, type Mark } from "@/lib/view/marks";
import { indexFindings, nodeMark } from "./node-mark";
import { planGrid, ROLE_TITLES, type ColumnPlan, type GridPlan } from "./plan-grid";
import { routeLinks } from "./route-links";
import { GRID, spanOf, type Card, type Column, type Lane, type Scene } from "./scene";
import { figure, resourceCount, waveTitle } from "@/lib/view/words";

export interface LayoutOptions {
  /** Gives each quiet wave a column of its own. */
  unfold?: boolean;
  /** Marks to show in place of health, by node id. */
  marks?: ReadonlyMap<string, Mark>;
}

/** A unit's cards in their places. Links are added apart, since they follow the selection. */
export interface UnitLayout extends Omit<Scene, "links"> {
  cardOf: ReadonlyMap<string, Card>;
  foldsWaves: boolean;
}

function headingOf({ waves }: ColumnPlan): Omit<Column, "x" | "width"> {
  const [first] = waves;
  const last = waves.at(-1);
  if (!first || !last) return { id: "outside", title: "Other units", note: "what this unit needs" };
  const rank = (wave: WaveSummary<string>) => toneRank(WAVE_MARKS[wave.state].tone);
  const { state } = waves.reduce((worst, wave) => (rank(wave) < rank(worst) ? wave : worst));
  const size = waves.reduce((sum, wave) => sum + wave.size, 0);
  const failed = waves.reduce((sum, wave) => sum + wave.failed, 0);
  const contents = first === last ? resourceCount(size) : `${waves.length} quiet waves`;
  return {
    id: first.id,
    title: first === last ? waveTitle(first) : `${waveTitle(first)} to ${waveTitle(last).replace(/^Wave /, "")}`,
    name: first === last ? first.name : undefined,
    mark: state === "planned" ? undefined : WAVE_MARKS[state],
    note: failed > 0 ? `${figure(failed)} failed` : state === "passed-not-ready" ? "" : contents,
    ranAhead: state === "ran-ahead",
    gateAfter: last.id,
    gate: last.gate,
  };
}

function placeColumns(plan: GridPlan): Column[] {
  let x: number = GRID.left;
  return plan.columns.map((column) => {
    const placed = { ...headingOf(column), x, width: spanOf(column.tracks, GRID.cardWidth, GRID.trackGap) };
    x += placed.width + GRID.gateGap;
    return placed;
  });
}

function placeLanes(plan: GridPlan): Lane[] {
  let y: number = GRID.header;
  return plan.lanes.map(({ role, rows }) => {
    // A lane is at least as tall as its upright name is long.
    const least = ROLE_TITLES[role].length * 7 + 12;
    const height = Math.max(least, spanOf(rows, GRID.cardHeight, GRID.rowGap) + 2 * GRID.lanePadding);
    const lane = { id: role, title: ROLE_TITLES[role], y, height };
    y += height + GRID.laneGap;
    return lane;
  });
}

function describeFolds(plan: GridPlan, cards: readonly Card[]): string[] {
  const piles = cards.filter((card) => card.members.length > 1);
  const piled = piles.reduce((sum, card) => sum + card.members.length, 0);
  const quiet = plan.columns.reduce((sum, { waves }) => sum + (waves.length > 1 ? waves.length : 0), 0);
  return [
    ...(piled > 0 ? [`${figure(piled)} resources folded into ${countOf(piles.length, "card")}, failing first`] : []),
    ...(quiet > 0 ? [`${quiet} quiet waves folded`] : []),
  ];
}

export function layoutUnit(view: UnitView, { unfold = false, marks }: LayoutOptions = {}): UnitLayout {
  const plan = planGrid(view, unfold);
  const columns = placeColumns(plan);
  const lanes = placeLanes(plan);
  const findings = indexFindings(view.findings);
  const markFor = (node: NodeReport<string>) => marks?.get(node.id) ?? nodeMark(node, findings);

  const cards = plan.columns.flatMap(({ cells, tracks }, column) =>
    plan.lanes.flatMap(({ role, rows }, lane) => {
      const left = columns[column]?.x ?? 0;
      const { y = 0, height = 0 } = lanes[lane] ?? {};
      const top = y + (height - spanOf(rows, GRID.cardHeight, GRID.rowGap)) / 2;
      return foldCell(cells.get(role) ?? [], tracks * rows, markFor).map((card, slot) => ({
        ...card,
        x: left + Math.floor(slot / rows) * (GRID.cardWidth + GRID.trackGap),
        y: top + (slot % rows) * (GRID.cardHeight + GRID.rowGap),
      }));
    }),
  );
  const cardOf = new Map<string, Card>();
  for (const card of cards) for (const member of card.members) cardOf.set(member, card);

  const lastColumn = columns.at(-1);
  const lastLane = lanes.at(-1);
  return {
    width: lastColumn ? lastColumn.x + lastColumn.width + GRID.right : 0,
    height: lastLane ? lastLane.y + lastLane.height : 0,
    columns,
    lanes,
    cards,
    cardOf,
    folded: describeFolds(plan, cards),
    foldsWaves: plan.columns.some(({ waves }) => waves.length > 1),
  };
}

/** Draws the needs that matter, and those of the selected node. */
export function linkUnit(layout: UnitLayout, needs: UnitView["needs"], selected?: string): Scene {
  const { links, hidden } = chooseLinks(needs, layout.cardOf, layout.cardOf.get(selected ?? ""));
  const unseen = hidden > 0 ? [`${countOf(hidden, "more need")} drawn on selection`] : [];
  return { ...layout, links: routeLinks(layout.cards, links), folded: [...layout.folded, ...unseen] };
}
