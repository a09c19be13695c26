import type { Card, Point } from "./scene";

/** The nearest card in a direction. Straying sideways counts triple, so a row or a column is followed to its end. */
export function neighbourOf(cards: readonly Card[], from: Card, direction: Point): Card | undefined {
  let nearest: { card: Card; cost: number } | undefined;
  for (const card of cards) {
    const ahead = (card.x - from.x) * direction.x + (card.y - from.y) * direction.y;
    const aside = Math.abs((card.x - from.x) * direction.y + (card.y - from.y) * direction.x);
    const cost = ahead + 3 * aside;
    if (ahead > 0 && (!nearest || cost < nearest.cost)) nearest = { card, cost };
  }
  return nearest?.card;
}
