import type { Card, Point } from "./scene";

/** More than any difference of height. */
const SIDEWAYS_COST = 10_000;

/** The card in a direction that is in the nearest column, so that no wave is skipped and a column is followed to its end. */
export function neighbourOf(cards: readonly Card[], from: Card, direction: Point): Card | undefined {
  let nearest: { card: Card; cost: number } | undefined;
  for (const card of cards) {
    const [dx, dy] = [card.x - from.x, card.y - from.y];
    const cost = Math.abs(dx) * SIDEWAYS_COST + Math.abs(dy);
    if (dx * direction.x + dy * direction.y > 0 && (!nearest || cost < nearest.cost)) nearest = { card, cost };
  }
  return nearest?.card;
}
