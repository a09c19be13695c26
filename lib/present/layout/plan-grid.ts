import { clamp } from "./clamp";
import { spanOf, sum, TRACK_GAP, type Density, type Size } from "./scene";

/*
 * Nothing in this file reads health, which is why waves and lanes stay put when only health changes.
 */

export const MARGIN = 20;
export const LANE = { title: 15, padding: 10, gap: 5 };
const EMPTY_WIDTH = 64;
const TALL_WIDTH = 92;
/** Up to this width, whole names count for more than another track of cards. */
const KEPT_WIDTH = 164;
/** With room to spare, a large card grows to this for its kind and state, however short its name. */
const ROOMY_WIDTH = 220;
/** A card of three lines or more is not worth cutting more off a name. */
const NAME_SHARE = 0.85;
const WIDEST_GAP = 130;
/** A card's width besides its letters. */
const CARD_FRAME = 44;
const PADDING = 26;

/** What one column asks for. */
export interface Demand {
  /** Lane by lane: the cards that it wants, and those that it must have. */
  slots: { wanted: number; least: number }[];
  /** The length of its longer labels. */
  letters: number;
  /** It has so few cards that they can be narrow and two rows tall, and leave the width to fuller columns. */
  isTall: boolean;
}

export interface Plan {
  density: Density;
  /** `tracks` cards stand side by side. */
  columns: { tracks: number; cardWidth: number; isTall: boolean }[];
  rows: number[];
  gap: number;
  width: number;
  isNarrowEnough: boolean;
  /** All that is wanted has room. */
  fits: boolean;
}

interface Draft extends Demand {
  tracks: number;
  /** The widths of its cards: squeezed, usual, and with whole names. */
  least: number;
  snug: number;
  whole: number;
}

function draftOf(demand: Demand, { lines, least, snug, most, letter }: Density, cutsNames: boolean): Draft {
  if (demand.letters === 0) return { ...demand, tracks: 1, least: EMPTY_WIDTH, snug: EMPTY_WIDTH, whole: EMPTY_WIDTH };
  const whole = Math.ceil(
    clamp(demand.letters * letter + (cutsNames ? CARD_FRAME : PADDING), snug, cutsNames ? most : Infinity),
  );
  if (demand.isTall) return { ...demand, tracks: 1, least, snug: TALL_WIDTH, whole: TALL_WIDTH + 12 };
  const floor = !cutsNames ? whole : lines > 2 ? Math.floor(whole * NAME_SHARE) : 0;
  return {
    ...demand,
    tracks: 1,
    least: Math.max(least, floor),
    snug: Math.max(snug, floor, Math.min(whole, KEPT_WIDTH)),
    whole: lines > 2 ? Math.max(whole, ROOMY_WIDTH) : whole,
  };
}

const rowsOf = (drafts: readonly Draft[], count: "wanted" | "least") =>
  (drafts[0]?.slots ?? []).map((_, lane) =>
    Math.max(1, ...drafts.map(({ slots, tracks }) => Math.ceil((slots[lane]?.[count] ?? 0) / tracks))),
  );

/** Shares out the rows that fit: each lane gets what it must have, then the shortest gets the next. */
function rationRows(wanted: readonly number[], least: readonly number[], most: number): number[] {
  const lanes = wanted.map((rows, lane) => ({ wanted: rows, rows: Math.min(rows, Math.max(2, least[lane] ?? 0)) }));
  for (let spare = most - sum(lanes.map(({ rows }) => rows)); spare > 0; spare--) {
    const [shortest] = lanes.filter(({ rows, wanted }) => rows < wanted).sort((a, b) => a.rows - b.rows);
    if (!shortest) break;
    shortest.rows++;
  }
  return lanes.map(({ rows }) => rows);
}

/** `room` is for the cards alone, less the headings and the frames of the lanes. */
export function planGrid(demands: readonly Demand[], density: Density, room: Size, cutsNames = true): Plan {
  const drafts = demands.map((demand) => draftOf(demand, density, cutsNames));
  const gaps = Math.max(0, drafts.length - 1);
  const widthAt = (widthOf: (draft: Draft) => number) =>
    2 * MARGIN + gaps * density.gateGap + sum(drafts.map((draft) => spanOf(draft.tracks, widthOf(draft), TRACK_GAP)));
  const widthWith = (size: "least" | "snug" | "whole") => widthAt((draft) => draft[size]);
  const mostRows = Math.floor(room.height / (density.cardHeight + density.rowGap));
  const tallness = ({ slots, tracks }: Draft) =>
    sum(slots.map(({ wanted }) => Math.ceil(wanted / tracks) - 1).filter((rows) => rows > 0));

  while (sum(rowsOf(drafts, "wanted")) > mostRows) {
    const [tallest] = drafts.filter(({ isTall }) => !isTall).sort((a, b) => tallness(b) - tallness(a));
    if (!tallest || tallness(tallest) === 0 || widthWith("snug") + tallest.snug + TRACK_GAP > room.width) break;
    tallest.tracks++;
  }

  const [low, high] = widthWith("snug") > room.width ? (["least", "snug"] as const) : (["snug", "whole"] as const);
  const share = clamp((room.width - widthWith(low)) / Math.max(1, widthWith(high) - widthWith(low)), 0, 1);
  const cardWidthOf = (draft: Draft) => Math.floor(draft[low] + (draft[high] - draft[low]) * share);
  const spare = Math.max(0, room.width - widthAt(cardWidthOf));
  const gap = Math.min(WIDEST_GAP, density.gateGap + Math.floor(spare / Math.max(1, gaps)));
  const wanted = rowsOf(drafts, "wanted");
  const isNarrowEnough = widthWith("least") <= room.width;
  return {
    density,
    columns: drafts.map((draft) => ({ tracks: draft.tracks, cardWidth: cardWidthOf(draft), isTall: draft.isTall })),
    rows: rationRows(wanted, rowsOf(drafts, "least"), mostRows),
    gap,
    width: widthAt(cardWidthOf) + gaps * (gap - density.gateGap),
    isNarrowEnough,
    fits: isNarrowEnough && sum(wanted) <= mostRows,
  };
}
