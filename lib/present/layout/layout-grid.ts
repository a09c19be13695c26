import { ALL_WAVES, authoredEnds, cellsOf, type Cells } from "./cells";
import { framesOf, lanesIfRoom, planToFit, planWhole } from "./choose-plan";
import { clamp } from "./clamp";
import { FEW_ITEMS, foldCell, type Folding } from "./fold-cell";
import type { Graph } from "./graph";
import { LANE, MARGIN, type Plan } from "./plan-grid";
import { spanOf, sum, TRACK_GAP, type Column, type Lane, type Layout, type PlacedGate, type Size } from "./scene";
import { createSeating } from "./seat-cards";

export interface LayoutOptions {
  room: Size;
  /** Steps from the first view, which fits the room. Each step in gives cards another line, and folds more room. */
  zoom?: number;
  open?: Folding["open"];
  /** It steps out of its fold. */
  selected?: string;
}

const HEADER = { plain: 46, withGates: 64 };
/** A gate keeps this far from the next wave, whose own arrows loop round on its left. */
const LOOP_ROOM = 24;
/** With less room than this for each wave, quiet ones are folded. */
const READABLE_COLUMN = 150;
/** Spare height widens the gaps between rows, and the lanes, by this much at most. */
const MOST_STRETCH = 20;

function placeColumns(cells: Cells, plan: Plan, left: number, height: number): Column[] {
  let x = left;
  return cells.columns.map(({ heading }, index) => {
    const { tracks = 1, cardWidth = 0 } = plan.columns[index] ?? {};
    const width = spanOf(tracks, cardWidth, TRACK_GAP);
    const isLast = index === cells.columns.length - 1;
    const column = { ...heading, x, y: 0, width, height, headingWidth: width + (isLast ? left : plan.gap) - 8 };
    x += width + plan.gap;
    return column;
  });
}

function placeGates(columns: readonly Column[], gap: number, header: number): PlacedGate[] {
  return columns.flatMap((column): PlacedGate[] => {
    if (!column.gate) return [];
    const x = column.x + column.width + Math.min(gap / 2, gap - LOOP_ROOM);
    const label = { x, y: header - 12 };
    return [{ column, gate: column.gate, label, line: [label, { x, y: column.height }] }];
  });
}

/** Waves as columns and roles as lanes, in as much detail as shows every wave in the room. */
export function layoutGrid(graph: Graph, { room, zoom = 0, open = [], selected }: LayoutOptions): Layout {
  const isWhole = open === "all";
  const header = graph.columns.some(({ gate }) => gate) ? HEADER.withGates : HEADER.plain;
  const pinned = authoredEnds(graph);
  const spreads = isWhole || graph.items.length <= FEW_ITEMS;
  const mostColumns = isWhole || open.includes(ALL_WAVES) ? Infinity : room.width / READABLE_COLUMN;
  const cells = lanesIfRoom(cellsOf(graph, mostColumns), { open, pinned, spreads }, room.height - header);
  const inner = { ...room, height: room.height - header - framesOf(cells) };
  const { plan, scale } = isWhole
    ? { plan: planWhole(cells, inner), scale: 1 }
    : planToFit(cells, { open, pinned, spreads }, inner, zoom);

  const folding = { open, spreads, pinned: selected ? new Set([...pinned, selected]) : pinned };
  const folded = cells.columns.map((column, index) => {
    const { tracks = 1, isTall = false } = plan.columns[index] ?? {};
    const span = isTall ? 2 : 1;
    return column.cells.map((items, lane) => {
      const cards = foldCell(items, tracks * Math.floor((plan.rows[lane] ?? 1) / span), folding);
      return { cards, rows: span * Math.ceil(cards.length / tracks) };
    });
  });
  const rows = plan.rows.map((planned, lane) => Math.max(planned, ...folded.map((cell) => cell[lane]?.rows ?? 0)));

  const { cardHeight } = plan.density;
  const spare = isWhole ? 0 : inner.height - sum(rows) * (cardHeight + plan.density.rowGap);
  // Half is kept back for an answer that grows longer.
  const stretch = Math.floor(clamp(spare / 2 / (sum(rows) + rows.length), 0, MOST_STRETCH));
  const rowGap = plan.density.rowGap + stretch;
  const titleHeight = cells.lanes.some(({ title }) => title) ? LANE.title : 0;
  const heights = rows.map((count) => titleHeight + spanOf(count, cardHeight, rowGap) + 2 * LANE.padding);
  let height = header - LANE.gap;
  const lanes = cells.lanes.map((lane, index): Lane => {
    const placed = { ...lane, y: height + LANE.gap, height: (heights[index] ?? 0) + 2 * stretch };
    height = placed.y + placed.height;
    return placed;
  });
  const width = Math.max(plan.width, isWhole ? 0 : Math.floor(room.width / scale));
  const columns = placeColumns(cells, plan, MARGIN + Math.floor((width - plan.width) / 2), height);

  const { place, cardOf } = createSeating(graph);
  const cards = columns.flatMap(({ x }, index) =>
    lanes.flatMap((lane, laneIndex) => {
      const { tracks = 1, cardWidth = 0, isTall = false } = plan.columns[index] ?? {};
      const span = isTall ? 2 : 1;
      return place(folded[index]?.[laneIndex]?.cards ?? [], {
        x,
        y: lane.y + titleHeight + LANE.padding + stretch,
        tracks,
        rows: Math.floor((rows[laneIndex] ?? 1) / span),
        width: cardWidth,
        height: spanOf(span, cardHeight, rowGap),
        pitch: { x: cardWidth + TRACK_GAP, y: span * (cardHeight + rowGap) },
      });
    }),
  );
  const gates = placeGates(columns, plan.gap, header);
  return { width, height, scale, density: { ...plan.density, rowGap }, header, columns, gates, lanes, cards, cardOf };
}
