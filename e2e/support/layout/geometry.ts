import { expect } from "vitest";

const boxOf = ({ x, y, width, height }) => ({ left: x, top: y, right: x + width, bottom: y + height });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const touches = ({ x, y }, box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** No card covers another, and every link runs from its provider to its consumer through no card. */
export function expectCleanPicture({ cards, links, width, height, header }) {
  const boxes = new Map(cards.map((card) => [card.id, boxOf(card)]));
  const all = [...boxes.values()];
  const faults = [];
  for (const [id, box] of boxes) {
    if (all.some((other) => other !== box && overlap(box, other))) faults.push(`${id} is covered`);
  }
  for (const { from, to, points } of links) {
    if (!touches(points[0], boxes.get(from)) || !touches(points.at(-1), boxes.get(to)))
      faults.push(`${from} ${to} is loose`);
    if (points.at(-2).x >= points.at(-1).x) faults.push(`${from} ${to} does not enter from the left`);
    points.slice(1).forEach((end, index) => {
      const start = points[index];
      const [left, right] = [start.x, end.x].sort((a, b) => a - b);
      const [top, bottom] = [start.y, end.y].sort((a, b) => a - b);
      // A curve stays inside the box between its ends.
      if (left < 0 || right > width || top < header || bottom > height) faults.push(`${from} ${to} leaves the picture`);
      if (all.some((box) => overlap({ left, right, top, bottom }, box))) faults.push(`${from} ${to} crosses a card`);
    });
  }
  expect(boxes.size).toBe(cards.length);
  expect(faults).toEqual([]);
}
