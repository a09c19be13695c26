import { groupBy } from "@/lib/base/collections";
import { isAuthored, type Edge } from "./graph";
import type { Card, Layout, Link, Point } from "./scene";

/*
 * Every arrow enters its card from the left. Cards stand in upright tracks, which an arrow passes level, through an
 * empty place or between two rows; it changes height only between tracks.
 */

interface Track {
  left: number;
  right: number;
  cards: Card[];
}

/** Arrows from different cards take turns among this many parallel ways. */
const WAYS = { grid: 3, stack: 7 };
const CLEARANCE = 2;

const middleOf = ({ y, height }: Card) => y + height / 2;

/** The height nearest to `y` at which an arrow can pass the track. */
function passageAt({ cards }: Track, y: number, toward: number, offset: number, rowGap: number): number {
  const blocker = cards.find((card) => y > card.y - CLEARANCE && y < card.y + card.height + CLEARANCE);
  if (!blocker) return y;
  return (toward < middleOf(blocker) ? blocker.y - rowGap / 2 : blocker.y + blocker.height + rowGap / 2) + offset;
}

type Passage = (track: Track, y: number, toward: number) => number;

/** It keeps its height for as long as it can, so that the arrows of one card run as one, and part at the end. */
function routeForward(
  start: Point,
  end: Point,
  between: readonly Track[],
  passage: Passage,
  waveStart: number,
): Point[] {
  const points = [start];
  let { y } = start;
  for (const track of between) {
    // The gap before a wave is the widest, so the climb is made there.
    y = passage(track, track.left >= waveStart ? end.y : y, end.y);
    points.push({ x: track.left, y }, { x: track.right, y });
  }
  return [...points, end];
}

/** Out to the left, below where arrows arrive, and round into the other card. */
function routeAround(from: Card, end: Point, between: readonly Track[], passage: Passage, way: number): Point[] {
  let y = from.y + from.height * 0.8;
  const points = [{ x: from.x, y }];
  for (const track of between.toReversed()) {
    const next = passage(track, y, end.y);
    const x = track.right + 6;
    if (next !== y) points.push({ x, y }, { x, y: next });
    y = next;
  }
  const x = end.x - way;
  return [...points, { x, y }, { x, y: end.y }, end];
}

/** Gives each pair of cards a path that enters no card. */
export function routeLinks(layout: Layout, pairs: readonly { from: Card; to: Card; edge: Edge }[]): Link[] {
  const tracks = [...groupBy(layout.cards, ({ x }) => x)]
    .map(([left, cards]): Track => ({ left, right: left + cards[0].width, cards }))
    .sort((a, b) => a.left - b.left);
  const isStack = layout.header === 0;
  const turns = new Map<Card, number>();
  const written = new Set(pairs.filter(({ edge }) => isAuthored(edge)).map(({ to }) => to));

  return pairs.map(({ from, to, edge }) => {
    const turn = turns.get(from) ?? turns.size % (isStack ? WAYS.stack : WAYS.grid);
    turns.set(from, turn);
    const passage: Passage = (track, y, toward) => passageAt(track, y, toward, (turn - 1) * 2, layout.density.rowGap);
    // A need keeps out of the way of an authored arrow into the same card.
    const end = { x: to.x, y: middleOf(to) - (written.has(to) && !isAuthored(edge) ? 7 : 0) };
    const link = { ...edge, from: from.id, to: to.id };
    if (to.x > from.x) {
      const between = tracks.filter(({ left }) => left > from.x && left < to.x);
      const waveStart = layout.columns.findLast(({ x }) => x <= to.x)?.x ?? 0;
      const start = { x: from.x + from.width, y: middleOf(from) };
      return { ...link, points: routeForward(start, end, between, passage, waveStart) };
    }
    const between = tracks.filter(({ left }) => left >= to.x && left < from.x);
    return { ...link, points: routeAround(from, end, between, passage, isStack ? 14 + turn * 5.5 : 11 + turn * 3) };
  });
}
