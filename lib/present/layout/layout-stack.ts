import { groupBy } from "@/lib/base/collections";
import { authoredEnds, cellsOf, inOneLane } from "./cells";
import { FEW_ITEMS, foldCell } from "./fold-cell";
import { isAuthored, type Graph, type Item } from "./graph";
import type { LayoutOptions } from "./layout-grid";
import { cardsByMember, ROWS, type Card, type Column, type Layout, type PlacedGate } from "./scene";

/** Arrows run down the left. */
const GUTTER = 52;
const RIGHT = 10;
const HEADING = 46;
const GATE = 30;
const WAVE_SLOTS = 8;

/** For a narrow screen: waves run down the page, which scrolls through them, one card to a row. */
export function layoutStack(graph: Graph, { room: { width }, open = [], selected }: LayoutOptions): Layout {
  const folding = { open, spreads: graph.items.length <= FEW_ITEMS, pinned: authoredEnds(graph).add(selected ?? "") };
  const slotsFor = (items: Item[]) => WAVE_SLOTS + items.filter(({ id }) => folding.pinned.has(id)).length;
  const dependencies = groupBy(graph.edges.filter(isAuthored), ({ to }) => to);
  const names = new Map(graph.items.map(({ id, name, short = name }) => [id, short]));
  const x = graph.edges.length > 0 ? GUTTER : RIGHT;
  const cardWidth = width - x - RIGHT;
  const columns: Column[] = [];
  const gates: PlacedGate[] = [];
  const cards: Card[] = [];
  let y = 0;
  for (const { heading, cells } of inOneLane(cellsOf(graph, Infinity)).columns) {
    const top = y;
    y += HEADING;
    for (const card of cells.flatMap((items) => foldCell(items, slotsFor(items), folding))) {
      const after = dependencies
        .get(card.id)
        ?.map(({ from }) => names.get(from))
        .join(", ");
      cards.push({ ...card, after, x, y, width: cardWidth, height: ROWS.cardHeight });
      y += ROWS.cardHeight + ROWS.rowGap;
    }
    columns.push({ ...heading, x, y: top, width: cardWidth, height: y - top, headingWidth: cardWidth });
    if (!heading.gate) continue;
    const label = { x: width / 2, y: y + GATE / 2 };
    gates.push({
      column: heading,
      gate: heading.gate,
      label,
      line: [
        { ...label, x: 0 },
        { ...label, x: width },
      ],
    });
    y += GATE;
  }
  const cardOf = cardsByMember(cards);
  return { width, height: y, scale: 1, density: ROWS, header: 0, columns, gates, lanes: [], cards, cardOf };
}
