import { inOneLane, type CellColumn, type Cells } from "./cells";
import { clamp } from "./clamp";
import { slotsWanted, type Folding } from "./fold-cell";
import type { Item } from "./graph";
import { LANE, planGrid, type Demand, type Plan } from "./plan-grid";
import { DENSITIES, NAMES, ROWS, sum, type Density, type Size } from "./scene";

/** With less room than this for each wave, one of few cards gives up width for height. */
const ROOMY_COLUMN = 180;
const FEW_IN_COLUMN = 3;
/** Cards that a cell has besides its pinned ones: some for what fails, and a fold. */
const BESIDE_PINNED = 3;
const FEW_ROWS = 4;
/** The width of a column is judged by this many items of each cell. */
const SAMPLE = 60;
const STATE_LETTERS = 18;
const LEAST_SCALE = 0.3;
/** A picture that is zoomed in grows downwards, the way that a wheel scrolls. */
const HEIGHT_STEP = 2;
const SCALE_STEP = 1.2;

/** In average letters, erring on the wide side, since a saved picture cannot be measured in its viewer's font. */
const lengthOf = (text: string) =>
  text.length + 0.6 * (text.match(/[mwA-Z@%]|[^ -~]/g)?.length ?? 0) - 0.4 * (text.match(/[-.ijlrtf ]/g)?.length ?? 0);

/** The second line of a card in a saved picture. */
export const factsOf = ({ kind, remark }: Pick<Item, "kind" | "remark">) => (remark ? `${kind} · ${remark}` : kind);

/** A name alone does not tell a Service from its Deployment, so a small card has the kind too. */
function lettersOf({ kind, name, short = name, opens }: Item, { lines }: Density): number {
  if (lines > 2) return name.length;
  return Math.max(lines === 2 ? STATE_LETTERS : 0, short.length + (opens ? 0 : kind.length * 0.85));
}

function wholeLettersOf({ heading: { title, name = "", mark, note }, cells }: CellColumn): number {
  const ofItem = (item: Item) =>
    Math.max(lengthOf(item.name), lengthOf(`${factsOf(item)} ${item.disproved ?? ""} ${item.mark.word}`) * 0.8 + 1);
  const ofHeading = Math.max(lengthOf(`${title} ${name}`), lengthOf(`${mark?.word ?? ""} ${note}`) * 0.8);
  return cells.flat().reduce((most, item) => Math.max(most, ofItem(item)), ofHeading);
}

export const framesOf = ({ lanes }: Cells) =>
  sum(lanes.map(({ title }) => (title ? LANE.title : 0) + 2 * LANE.padding + LANE.gap - NAMES.rowGap));

const slotsOf = (items: readonly Item[], { spreads, pinned }: Folding) =>
  spreads ? items.length : slotsWanted(items, pinned);

/** Each lane is as tall as its fullest cell, and so mostly empty. Lanes are kept only where that costs no card. */
export function lanesIfRoom(cells: Cells, folding: Folding, height: number): Cells {
  if (cells.lanes.length === 1) return cells;
  const rowsOf = (lane: number) =>
    Math.max(...cells.columns.map((column) => slotsOf(column.cells[lane] ?? [], folding)));
  const rows = sum(cells.lanes.map((_, lane) => rowsOf(lane)));
  const hasRoom = rows <= FEW_ROWS || framesOf(cells) + rows * (ROWS.cardHeight + ROWS.rowGap) <= height;
  return hasRoom ? cells : inOneLane(cells);
}

/** A grid in which nothing is folded or cut. */
export function planWhole({ columns }: Cells, room: Size): Plan {
  const demands = columns.map((column): Demand => ({
    slots: column.cells.map(({ length }) => ({ wanted: length, least: length })),
    letters: wholeLettersOf(column),
    isTall: false,
  }));
  return planGrid(demands, ROWS, room, false);
}

/** A fourth line is not worth cards that stand side by side, in the way of each other's arrows. */
const suits = ({ fits, density, columns }: Plan) =>
  fits && (density.lines < 4 || columns.every(({ tracks }) => tracks === 1));

/** The most detail that fits the room, and from there a line more for each step of zoom. */
export function planToFit(
  { columns }: Cells,
  folding: Folding,
  room: Size,
  zoom: number,
): { plan: Plan; scale: number } {
  const { pinned, open } = folding;
  const isCramped = room.width / columns.length < ROOMY_COLUMN;
  const asked = columns.map(({ heading, cells }) => {
    const slots = cells.map((items) => ({
      wanted: slotsOf(items, folding),
      least: Math.min(items.length, items.filter(({ id }) => pinned.has(id)).length + BESIDE_PINNED),
    }));
    const count = sum(slots.map(({ wanted }) => wanted));
    const isOpened = open !== "all" && open.some((key) => key.startsWith(`${heading.id}~`));
    const isSparse = count > 0 && count <= FEW_IN_COLUMN && !isOpened;
    return { slots, isSparse, sample: cells.flatMap((items) => items.slice(0, SAMPLE)) };
  });

  function planAt(density: Density, factor = 1): Plan {
    const demands = asked.map(({ slots, isSparse, sample }): Demand => {
      const isTall = density === NAMES && isCramped && isSparse;
      const longest = Math.max(0, ...sample.map((item) => lettersOf(item, density)));
      return {
        slots: isTall ? slots.map(({ wanted }) => ({ wanted: 2 * wanted, least: 2 * wanted })) : slots,
        // A column that is all one fold shows a count, not names.
        letters: isSparse && sample.length > FEW_IN_COLUMN ? Math.min(longest, STATE_LETTERS) : longest,
        isTall,
      };
    });
    return planGrid(demands, density, { width: room.width, height: room.height * factor });
  }

  // A unit is known by its name. A resource also needs its kind, and is worth folding more for.
  const sample = asked.flatMap((column) => column.sample);
  const isOfUnits = sample.filter(({ opens }) => opens).length * 3 > sample.length;
  const crowded = !isOfUnits && planAt(ROWS).isNarrowEnough ? ROWS : NAMES;
  const first = DENSITIES.findLast((density) => density.lines > crowded.lines && suits(planAt(density))) ?? crowded;
  const density = DENSITIES[clamp(DENSITIES.indexOf(first) + zoom, 0, DENSITIES.length - 1)] ?? first;
  const steps = density.lines - first.lines;
  const plan = planAt(density, HEIGHT_STEP ** Math.max(0, steps));
  const fitted = zoom > 0 ? 1 : clamp(room.width / plan.width, LEAST_SCALE, 1);
  return { plan, scale: fitted * SCALE_STEP ** Math.max(0, zoom - steps) };
}
