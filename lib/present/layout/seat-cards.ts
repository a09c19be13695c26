import { groupBy } from "@/lib/base/collections";
import { clamp } from "./clamp";
import { isAuthored, type Graph } from "./graph";
import { ranker, withoutCircles } from "./reach";
import { sum, type Card, type UnplacedCard } from "./scene";

/** The places of one wave and lane. */
export interface Seats {
  x: number;
  y: number;
  tracks: number;
  rows: number;
  width: number;
  height: number;
  /** From one card to the next. */
  pitch: { x: number; y: number };
}

interface Wish {
  card: UnplacedCard;
  /** The row that is level with what it waits for in earlier waves. */
  row?: number;
  /** How many cards of its own cell come before it, if it has an arrow to or from one. */
  depth?: number;
  /** Arrows leave it for another wave. */
  sends: boolean;
}

const LAST = 1e9;

const sideOf = ({ card, row, depth, sends }: Wish) =>
  depth !== undefined ? 0 : sends ? 4 : card.isRest ? 3 : row === undefined ? 2 : 1;

/** Within a wave, arrows run down or to the right. */
const topFirst = (a: Wish, b: Wish) =>
  Number(a.card.isRest ?? 0) - Number(b.card.isRest ?? 0) ||
  (a.depth ?? LAST) - (b.depth ?? LAST) ||
  (a.row ?? LAST) - (b.row ?? LAST) ||
  Number(b.sends) - Number(a.sends);

function seat(wishes: Wish[], { x, y, tracks, rows, width, height, pitch }: Seats): Card[] {
  // As few tracks as will do are filled evenly, the last one first.
  const used = Math.ceil(wishes.length / rows);
  const perTrack = Math.ceil(wishes.length / used);
  const skipped = wishes.some(({ sends }) => sends) ? tracks - used : 0;
  if (used > 1) wishes.sort((a, b) => sideOf(a) - sideOf(b) || topFirst(a, b));
  return Array.from({ length: used }).flatMap((_, track) => {
    const end = wishes.length - (used - 1 - track) * perTrack;
    const stack = wishes.slice(Math.max(0, end - perTrack), Math.max(0, end)).sort(topFirst);
    let next = 0;
    return stack.map((wish, place) => {
      const row = clamp(Math.round(wish.row ?? 0), next, rows - (stack.length - place));
      next = row + 1;
      return { ...wish.card, x: x + (skipped + track) * pitch.x, y: y + row * pitch.y, width, height };
    });
  });
}

/**
 * Places cell after cell, from the left, so that arrows are short and seldom cross: senders on the right of their
 * wave, and receivers level with theirs. The authored order counts before needs.
 */
export function createSeating({ edges }: Graph) {
  const telling = edges.filter((edge) => !edge.quiet || isAuthored(edge));
  const leading = telling.some(isAuthored) ? telling.filter(isAuthored) : telling;
  const [arriving, leaving] = [groupBy(telling, ({ to }) => to), groupBy(leading, ({ from }) => from)];
  const cardOf = new Map<string, Card>();

  function levelOf({ id }: UnplacedCard, left: number): number | undefined {
    const all = arriving.get(id) ?? [];
    const sources = (all.some(isAuthored) ? all.filter(isAuthored) : all).flatMap(({ from }) => cardOf.get(from) ?? []);
    const levels = sources.filter(({ x }) => x < left).map(({ y }) => y);
    return levels.length > 0 ? sum(levels) / levels.length : undefined;
  }

  function place(cards: readonly UnplacedCard[], seats: Seats): Card[] {
    const ids = new Set(cards.map(({ id }) => id));
    const leavingOf = (id: string) => leaving.get(id) ?? [];
    const local = withoutCircles([...ids].flatMap(leavingOf).filter(({ to }) => ids.has(to)));
    const linked = new Set(local.flatMap(({ from, to }) => [from, to]));
    const depthOf = ranker(local);
    const wishes = cards.map((card): Wish => {
      const level = levelOf(card, seats.x);
      return {
        card,
        row: level === undefined ? undefined : (level - seats.y) / seats.pitch.y,
        depth: linked.has(card.id) ? depthOf(card.id) : undefined,
        sends: !card.fold && leavingOf(card.id).some(({ to }) => !ids.has(to)),
      };
    });
    const placed = seat(wishes, seats);
    for (const card of placed) for (const member of card.members) cardOf.set(member, card);
    return placed;
  }

  return { place, cardOf };
}
