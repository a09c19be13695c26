import { clamp } from "./clamp";
import type { UnplacedCard } from "./scene";

export interface Seat {
  card: UnplacedCard;
  track: number;
  row: number;
}

export interface Pulls {
  /** The row that is level with what the card waits for, if that is placed already. */
  rowOf(card: UnplacedCard): number | undefined;
  /** Arrows leave it for a later column. */
  sends(card: UnplacedCard): boolean;
}

interface Wish {
  card: UnplacedCard;
  wish?: number;
  sends: boolean;
}

/** Places a cell's cards so that arrows are short and seldom cross: senders on the right, receivers level with theirs. */
export function seatCards(cards: readonly UnplacedCard[], tracks: number, rows: number, pulls: Pulls): Seat[] {
  const wishes = cards.map((card) => ({ card, wish: pulls.rowOf(card), sends: pulls.sends(card) }));
  const side = ({ card, wish, sends }: Wish) => (sends ? 3 : card.isRest ? 2 : wish === undefined ? 1 : 0);
  const byWish = (a: Wish, b: Wish) =>
    Number(a.card.isRest ?? 0) - Number(b.card.isRest ?? 0) || (a.wish ?? 1e9) - (b.wish ?? 1e9);
  if (tracks > 1) wishes.sort((a, b) => side(a) - side(b) || byWish(a, b));

  // As few tracks as will do are filled evenly, the last one first.
  const used = Math.ceil(cards.length / rows);
  const height = Math.ceil(cards.length / used);
  const skipped = wishes.some(({ sends }) => sends) ? tracks - used : 0;
  return Array.from({ length: used }).flatMap((_, index) => {
    const track = skipped + index;
    const end = cards.length - (used - 1 - index) * height;
    const stack = wishes.slice(Math.max(0, end - height), Math.max(0, end)).sort(byWish);
    let next = 0;
    return stack.map(({ card, wish }, place) => {
      const row = clamp(Math.round(wish ?? 0), next, rows - (stack.length - place));
      next = row + 1;
      return { card, track, row };
    });
  });
}
