import type { Gate } from "@/lib/model/report";
import type { Mark, Tone } from "@/lib/view/marks";

/** Cards sit on one grid, so the gaps between its rows and columns are free for edges from end to end. */
export const GRID = {
  cardWidth: 184,
  cardHeight: 66,
  rowGap: 14,
  /** Between the cards of one wave. */
  trackGap: 40,
  /** Between waves. The gate is in its middle. */
  gateGap: 76,
  gateLabel: 68,
  lanePadding: 13,
  laneGap: 5,
  /** Room for the names of the lanes, and for edges that loop back. */
  left: 62,
  right: 20,
  header: 54,
} as const;

export interface Point {
  x: number;
  y: number;
}

export interface Card extends Point {
  id: string;
  /** The ids of the nodes or units that it stands for, worst first. */
  members: string[];
  eyebrow: string;
  title: string;
  mark: Mark;
  /** What the controller believes, when that is wrong. */
  disproved?: string;
  /** The card is the root of the trouble. */
  cause?: boolean;
  /** No manifest holds it. */
  inferred?: boolean;
  /** The unit that it opens. */
  opens?: string;
}

export type UnplacedCard = Omit<Card, keyof Point>;

export interface Link {
  from: string;
  to: string;
  tone: Extract<Tone, "bad" | "warn" | "idle">;
  /** `solid` is a guaranteed or a broken need, `dashed` a race, `dotted` an unknown or something made at run time. */
  line: "solid" | "dashed" | "dotted";
  label: string;
}

export interface RoutedLink extends Link {
  points: Point[];
  /** The link's two points are on either side of one gap, which it crosses in a curve. */
  curved?: boolean;
}

export interface Column {
  id: string;
  x: number;
  width: number;
  title: string;
  /** The team's name for it. */
  name?: string;
  mark?: Mark;
  note: string;
  /** The wave went before what it needs was ready. */
  ranAhead?: boolean;
  /** The id of its last wave, and the gate after that. */
  gateAfter?: string;
  gate?: Gate<string>;
}

export interface Lane {
  id: string;
  title: string;
  y: number;
  height: number;
}

/** A picture with every position decided. The page and the SVG export only draw it. */
export interface Scene {
  width: number;
  height: number;
  columns: Column[];
  lanes: Lane[];
  cards: Card[];
  links: RoutedLink[];
  /** What is not drawn one by one, a clause each. */
  folded: string[];
}

export function gateX(column: Column): number {
  return column.x + column.width + GRID.gateGap / 2;
}

export function spanOf(count: number, size: number, gap: number): number {
  return count * size + (count - 1) * gap;
}

export const LINE_DASHES: Record<Link["line"], string> = { solid: "none", dashed: "6 4", dotted: "1.5 4" };
