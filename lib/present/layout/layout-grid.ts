import { groupBy } from "@/lib/base/collections";
import { ALL_WAVES, authoredEnds, cellsOf, inOneLane, type Cells } from "./cells";
import { clamp } from "./clamp";
import { FEW_ITEMS, foldCell, slotsWanted, type Folding } from "./fold-cell";
import { isAuthored, type Graph, type Item } from "./graph";
import { LANE, MARGIN, planGrid, type Demand, type Plan } from "./plan-grid";
import { CARDS, DENSITIES, NAMES, ROWS, spanOf, sum, TRACK_GAP } from "./scene";
import type { Card, Column, Density, Lane, Layout, PlacedGate, Size } from "./scene";
import { seatCards, type Pulls } from "./seat-cards";

export interface LayoutOptions {
  room: Size;
  /** Steps from the first view, which fits the room. Each step in gives cards another line, and folds more room. */
  zoom?: number;
  open?: Folding["open"];
  /** It steps out of its fold. */
  selected?: string;
}

const HEADER = { plain: 46, withGates: 64 };
const LANE_TITLE = 15;
/** A gate keeps this far from the next wave, whose own arrows loop round on its left. */
const LOOP_ROOM = 24;
/** With less room than this for each wave, quiet ones are folded. */
const READABLE_COLUMN = 150;
/** With less than this, a column of few cards gives up width for height. */
const ROOMY_COLUMN = 210;
const FEW_IN_COLUMN = 3;
const FEW_ROWS = 4;
const STATE_LETTERS = 18;
const LEAST_SCALE = 0.3;
const ROOM_STEP = 1.4;
const SCALE_STEP = 1.2;
/** Spare height widens the gaps between rows, and the lanes, by this much at most. */
const MOST_STRETCH = 20;

/** A name alone does not tell a Service from its Deployment, so a card of one line has the kind too. */
function lettersOf(
  { kind, name, short = name, remark, opens, mark }: Item,
  { lines }: Density,
  isWhole: boolean,
): number {
  if (lines === 1) return opens ? short.length : kind.length + name.length;
  if (lines === 2) return Math.max(STATE_LETTERS, short.length + (opens ? 0 : kind.length * 0.85));
  if (!isWhole) return name.length;
  return Math.max(name.length, (kind.length + (remark?.length ?? 0) + 3) * 0.8, mark.word.length + 8);
}

const framesOf = ({ lanes }: Cells) =>
  sum(lanes.map(({ title }) => (title ? LANE_TITLE : 0) + 2 * LANE.padding + LANE.gap - NAMES.rowGap));

/** Each lane is as tall as its fullest cell, and so mostly empty. Lanes are kept only where that costs no card. */
function lanesIfRoom(cells: Cells, pinned: Folding["pinned"], spreads: boolean, height: number): Cells {
  const slotsOf = (items: Item[] = []) => (spreads ? items.length : slotsWanted(items, pinned));
  const rows = sum(
    cells.lanes.map((_, lane) => Math.max(...cells.columns.map((column) => slotsOf(column.cells[lane])))),
  );
  const hasRoom = rows <= FEW_ROWS || framesOf(cells) + rows * (ROWS.cardHeight + ROWS.rowGap) <= height;
  return hasRoom || cells.lanes.length === 1 ? cells : inOneLane(cells);
}

function planFor(cells: Cells, graph: Graph, { pinned, open, spreads }: Folding, room: Size, zoom: number) {
  const isWhole = open === "all";
  const slots = cells.columns.map((column) =>
    column.cells.map((items) => ({
      wanted: spreads ? items.length : slotsWanted(items, pinned),
      least: isWhole ? items.length : Math.min(items.length, items.filter(({ id }) => pinned.has(id)).length + 1),
    })),
  );
  const isCramped = room.width / cells.columns.length < ROOMY_COLUMN;
  const demandsAt = (density: Density) =>
    cells.columns.map((column, index): Demand => {
      const items = column.cells.flatMap((cell) => (isWhole ? cell : cell.slice(0, 60)));
      const letters = items.reduce((most, item) => Math.max(most, lettersOf(item, density, isWhole)), 0);
      const own = slots[index] ?? [];
      const count = sum(own.map(({ wanted }) => wanted));
      const isOpened = !isWhole && open.some((key) => key.startsWith(`${column.heading.id}~`));
      const isTall = density.lines === 1 && isCramped && count > 0 && count <= FEW_IN_COLUMN && !isOpened;
      return {
        slots: isTall ? own.map(({ wanted }) => ({ wanted: 2 * wanted, least: 2 * wanted })) : own,
        letters,
        isTall,
      };
    });
  const planAt = (density: Density, factor = 1) =>
    planGrid(demandsAt(density), density, { width: room.width * factor, height: room.height * factor }, !isWhole);
  if (isWhole) return { plan: planAt(CARDS), scale: 1 };

  // A unit is known by its name. A resource also needs its kind, and is worth folding more for.
  const isOfUnits = graph.items.filter(({ opens }) => opens).length * 3 > graph.items.length;
  const crowded = !isOfUnits && planAt(ROWS).isNarrowEnough ? ROWS : NAMES;
  const first = DENSITIES.findLast((density) => density.lines > crowded.lines && planAt(density).fits) ?? crowded;
  const wanted = DENSITIES.indexOf(first) + zoom;
  const density = DENSITIES[clamp(wanted, 0, DENSITIES.length - 1)] ?? first;
  const steps = density.lines - first.lines;
  const plan = planAt(density, ROOM_STEP ** Math.max(0, steps));
  const fitted = zoom > 0 ? 1 : clamp(room.width / plan.width, LEAST_SCALE, 1);
  return { plan, scale: fitted * SCALE_STEP ** Math.max(0, zoom - steps) };
}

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
  const cells = lanesIfRoom(cellsOf(graph, mostColumns), pinned, spreads, room.height - header);
  const inner = { ...room, height: room.height - header - framesOf(cells) };
  const { plan, scale } = planFor(cells, graph, { open, pinned, spreads }, inner, zoom);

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
  const titleHeight = cells.lanes.some(({ title }) => title) ? LANE_TITLE : 0;
  const heights = rows.map((count) => titleHeight + spanOf(count, cardHeight, rowGap) + 2 * LANE.padding);
  let height = header - LANE.gap;
  const lanes = cells.lanes.map((lane, index): Lane => {
    const placed = { ...lane, y: height + LANE.gap, height: (heights[index] ?? 0) + 2 * stretch };
    height = placed.y + placed.height;
    return placed;
  });
  const width = Math.max(plan.width, isWhole ? 0 : Math.floor(room.width / scale));
  const columns = placeColumns(cells, plan, MARGIN + Math.floor((width - plan.width) / 2), height);

  const telling = graph.edges.filter((edge) => !edge.quiet || isAuthored(edge));
  const [arriving, leaving] = [groupBy(telling, ({ to }) => to), groupBy(telling, ({ from }) => from)];
  const leads = graph.edges.some(isAuthored) ? isAuthored : () => true;
  const cardOf = new Map<string, Card>();
  const cards = columns.flatMap((column, index) =>
    lanes.flatMap((lane, laneIndex) => {
      const { tracks = 1, cardWidth = 0, isTall = false } = plan.columns[index] ?? {};
      const span = isTall ? 2 : 1;
      const pitch = span * (cardHeight + rowGap);
      const top = lane.y + titleHeight + LANE.padding + stretch;
      const pulls: Pulls = {
        rowOf({ id }) {
          const edges = arriving.get(id) ?? [];
          const sources = (edges.some(isAuthored) ? edges.filter(isAuthored) : edges).flatMap(
            ({ from }) => cardOf.get(from) ?? [],
          );
          const levels = sources.filter(({ x }) => x < column.x).map(({ y }) => y);
          return levels.length > 0 ? (sum(levels) / levels.length - top) / pitch : undefined;
        },
        sends: ({ id, fold }) => !fold && (leaving.get(id)?.some(leads) ?? false),
      };
      return seatCards(
        folded[index]?.[laneIndex]?.cards ?? [],
        tracks,
        Math.floor((rows[laneIndex] ?? 1) / span),
        pulls,
      ).map((seat) => {
        const [x, y] = [column.x + seat.track * (cardWidth + TRACK_GAP), top + seat.row * pitch];
        const card = { ...seat.card, x, y, width: cardWidth, height: pitch - rowGap };
        for (const member of card.members) cardOf.set(member, card);
        return card;
      });
    }),
  );
  const gates = placeGates(columns, plan.gap, header);
  return { width, height, scale, density: { ...plan.density, rowGap }, header, columns, gates, lanes, cards, cardOf };
}
