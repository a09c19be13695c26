import { groupBy } from "@/lib/base/collections";
import { GRID, type Card, type Link, type Point, type RoutedLink } from "./scene";

const { cardWidth, cardHeight, rowGap } = GRID;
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
  // The link leaves below the middle, where edges arrive.
  const startY = from.y + cardHeight * 0.75;
  const endY = to.y + cardHeight / 2;
  return [
    { x: from.x, y: startY },
    { x, y: startY },
    { x, y: endY },
    { x: to.x, y: endY },
  ];
}

/** The middles of the sides that face each other. */
function doorsOf(from: Card, to: Card): [Point, Point] {
  const forward = to.x > from.x;
  return [
    { x: from.x + (forward ? cardWidth : 0), y: from.y + cardHeight / 2 },
    { x: to.x + (forward ? 0 : cardWidth), y: to.y + cardHeight / 2 },
  ];
}

function routeAcross(from: Card, to: Card, track: number, { rows }: Obstacles): Point[] {
  const direction = Math.sign(to.x - from.x);
  const [start, end] = doorsOf(from, to);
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

/** Gives each link a path that enters no card: a curve to the next column, and otherwise level and upright runs. */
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
    if (from.x === to.x) return { ...link, points: routeInColumn(from, to, track, obstacles) };
    const curved = ![...obstacles.columns.keys()].some((x) => isBetween(x, from.x, to.x));
    return { ...link, curved, points: curved ? doorsOf(from, to) : routeAcross(from, to, track, obstacles) };
  });
}
