import { authoredEnds, cellsOf } from "./cells";
import { FEW_ITEMS, foldCell } from "./fold-cell";
import type { Graph } from "./graph";
import type { LayoutOptions } from "./layout-grid";
import { cardsByMember, ROWS, type Card, type Column, type Layout, type PlacedGate } from "./scene";

/** Arrows run down the left. */
const GUTTER = 52;
const RIGHT = 10;
const HEADING = 46;
const GATE = 30;
const CELL_SLOTS = 5;

/** For a narrow screen: waves run down the page, which scrolls through them, one card to a row. */
export function layoutStack(graph: Graph, { room: { width }, open = [], selected }: LayoutOptions): Layout {
  const folding = { open, spreads: graph.items.length <= FEW_ITEMS, pinned: authoredEnds(graph).add(selected ?? "") };
  const x = graph.edges.length > 0 ? GUTTER : RIGHT;
  const cardWidth = width - x - RIGHT;
  const columns: Column[] = [];
  const gates: PlacedGate[] = [];
  const cards: Card[] = [];
  let y = 0;
  for (const { heading, cells } of cellsOf(graph, Infinity).columns) {
    const top = y;
    y += HEADING;
    for (const card of cells.flatMap((items) => foldCell(items, CELL_SLOTS, folding))) {
      cards.push({ ...card, x, y, width: cardWidth, height: ROWS.cardHeight });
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
