import type { Gate } from "@/lib/model/report";
import type { Edge, Heading, Item } from "./graph";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** How much a card says. Cards of one picture share a density, and so a grid. */
export interface Density {
  lines: 1 | 2 | 3 | 4;
  cardHeight: number;
  rowGap: number;
  /** The widths of a card: when squeezed, when that gains a track, and for the longest names. */
  least: number;
  snug: number;
  most: number;
  /** The width of an average letter of a name. */
  letter: number;
  /** The least room between two waves. */
  gateGap: number;
}

export const NAMES: Density = {
  lines: 1,
  cardHeight: 24,
  rowGap: 8,
  least: 76,
  snug: 132,
  most: 250,
  letter: 6.2,
  gateGap: 34,
};
export const ROWS: Density = {
  lines: 2,
  cardHeight: 42,
  rowGap: 10,
  least: 140,
  snug: 160,
  most: 270,
  letter: 7.2,
  gateGap: 44,
};
export const CARDS: Density = {
  lines: 3,
  cardHeight: 62,
  rowGap: 14,
  least: 160,
  snug: 160,
  most: 300,
  letter: 7.8,
  gateGap: 56,
};
const FULL: Density = {
  lines: 4,
  cardHeight: 98,
  rowGap: 16,
  least: 230,
  snug: 230,
  most: 360,
  letter: 7.8,
  gateGap: 72,
};

export const DENSITIES = [NAMES, ROWS, CARDS, FULL];

/** Between the cards that stand side by side in one wave. */
export const TRACK_GAP = 22;

export interface Card extends Box, Omit<Item, "pile"> {
  /** The ids of the items that it stands for, worst first. */
  members: string[];
  /** For several items: the key that opens them. Its `kind` then counts them, and its `name` lists the first. */
  fold?: string;
  /** The fold holds whatever found no room. */
  isRest?: boolean;
  /** The names of its dependencies, where their arrows are too long to follow. */
  after?: string;
}

export type UnplacedCard = Omit<Card, keyof Box>;

export interface Link extends Edge {
  /** Level and upright runs. A slanted one is drawn as a curve. */
  points: Point[];
}

/** The box holds the wave's heading, at its top, and its cards. */
export interface Column extends Heading, Box {
  /** How wide the heading may be. */
  headingWidth: number;
}

export interface PlacedGate {
  column: Heading;
  gate: Gate<string>;
  /** Where its label is, and from there its line. */
  label: Point;
  line: [Point, Point];
}

export interface Lane {
  id: string;
  title: string;
  y: number;
  height: number;
}

/** Cards in their places. Links are added apart, since they follow the pointer. */
export interface Layout extends Size {
  density: Density;
  /** What to multiply all lengths by. */
  scale: number;
  /** The height of the row of headings. A stack, whose waves run downwards, has none. */
  header: number;
  columns: Column[];
  gates: PlacedGate[];
  lanes: Lane[];
  cards: Card[];
  cardOf: ReadonlyMap<string, Card>;
}

/** A picture with every position decided. The page and the SVG export only draw it. */
export interface Scene extends Layout {
  links: Link[];
  /** How many more pairs of cards have a need between them. */
  hiddenLinks: number;
}

export function spanOf(count: number, size: number, gap: number): number {
  return count * size + (count - 1) * gap;
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export function cardsByMember(cards: readonly Card[]): Map<string, Card> {
  const cardOf = new Map<string, Card>();
  for (const card of cards) for (const member of card.members) cardOf.set(member, card);
  return cardOf;
}
