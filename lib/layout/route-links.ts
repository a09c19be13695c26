import { groupBy } from "@/lib/model/collections";
import { GRID, type Card, type Link, type Point, type RoutedLink } from "./scene";

const { cardWidth, cardHeight, rowGap } = GRID;
const CORNER = 9;
/** Edges from different cards take turns among this many parallel tracks. */
const TRACKS = 3;

interface Obstacles {
  rows: Map<number, Card[]>;
  columns: Map<number, Card[]>;
}

const isBetween = (value: number, a: number, b: number) => value > Math.min(a, b) && value < Math.max(a, b);

function routeInColumn(from: Card, to: Card, track: number, { columns }: Obstacles): Point[] {
  if (!columns.get(from.x)?.some((card) => isBetween(card.y, from.y, to.y))) {
    const x = from.x + cardWidth / 2;
    const down = to.y > from.y;
    return [
      { x, y: from.y + (down ? cardHeight : 0) },
      { x, y: to.y + (down ? 0 : cardHeight) },
    ];
  }
  const x = from.x - 16 - track * 6;
  // It leaves below the middle, where edges arrive.
  const startY = from.y + cardHeight * 0.75;
  const endY = to.y + cardHeight / 2;
  return [
    { x: from.x, y: startY },
    { x, y: startY },
    { x, y: endY },
    { x: to.x, y: endY },
  ];
}

function routeAcross(from: Card, to: Card, track: number, { rows }: Obstacles): Point[] {
  const direction = to.x > from.x ? 1 : -1;
  const start = { x: from.x + (direction > 0 ? cardWidth : 0), y: from.y + cardHeight / 2 };
  const end = { x: to.x + (direction > 0 ? 0 : cardWidth), y: to.y + cardHeight / 2 };
  const departure = start.x + direction * (10 + track * 6);
  const arrival = end.x - direction * (18 + track * 6);
  const isFree = (y: number) => !rows.get(y)?.some((card) => isBetween(card.x, from.x, to.x));
  const turnAt = (x: number) => [start, { x, y: start.y }, { x, y: end.y }, end];
  const holds = (x: number, y: number) => rows.get(y)?.some((card) => card.x === x);

  if (from.y === to.y && isFree(from.y)) return [start, end];
  // Running up to another card's door would read as a need of that card.
  if (isFree(to.y) && !holds(from.x, to.y) && holds(to.x, from.y)) return turnAt(departure);
  if (isFree(from.y)) return turnAt(arrival);
  if (isFree(to.y)) return turnAt(departure);
  const y = (from.y > to.y ? to.y + cardHeight + rowGap / 2 : to.y - rowGap / 2) + (track - 1) * 3;
  return [start, { x: departure, y: start.y }, { x: departure, y }, { x: arrival, y }, { x: arrival, y: end.y }, end];
}

/** Gives each link a path of level and upright runs that enters no card. */
export function routeLinks(cards: readonly Card[], links: readonly Link[]): RoutedLink[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  const obstacles = { rows: groupBy(cards, (card) => card.y), columns: groupBy(cards, (card) => card.x) };
  const tracks = new Map<string, number>();
  return links.flatMap((link) => {
    const from = byId.get(link.from);
    const to = byId.get(link.to);
    if (!from || !to || from === to) return [];
    const track = tracks.get(from.id) ?? tracks.size % TRACKS;
    tracks.set(from.id, track);
    return { ...link, points: (from.x === to.x ? routeInColumn : routeAcross)(from, to, track, obstacles) };
  });
}

function stepToward(from: Point, to: Point, length: number): string {
  const distance = Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
  const step = Math.min(length, distance / 2);
  return `${from.x + Math.sign(to.x - from.x) * step} ${from.y + Math.sign(to.y - from.y) * step}`;
}

/** SVG path data for a route, with rounded corners, and for the arrowhead at its end. */
export function linkPaths(points: readonly Point[]): { line: string; head: string } {
  const line = points.map((point, index) => {
    const before = points[index - 1];
    const after = points[index + 1];
    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${stepToward(point, before, 6)}`;
    return `L${stepToward(point, before, CORNER)}Q${point.x} ${point.y} ${stepToward(point, after, CORNER)}`;
  });
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return { line: "", head: "" };
  const dx = Math.sign(tip.x - before.x);
  const dy = Math.sign(tip.y - before.y);
  const barb = (side: number) => `${tip.x - dx * 8 + dy * side} ${tip.y - dy * 8 + dx * side}`;
  return { line: line.join(""), head: `M${tip.x} ${tip.y}L${barb(4)}L${barb(-4)}Z` };
}
