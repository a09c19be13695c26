import { isAuthored } from "./graph";
import type { Link, Point } from "./scene";

const CORNER = 6;

const isSlanted = (a: Point, b: Point) => a.x !== b.x && a.y !== b.y;

function stepToward(from: Point, to: Point): string {
  const step = Math.min(CORNER, (Math.abs(to.x - from.x) + Math.abs(to.y - from.y)) / 2);
  return `${from.x + Math.sign(to.x - from.x) * step} ${from.y + Math.sign(to.y - from.y) * step}`;
}

function segmentTo(point: Point, before: Point | undefined, after: Point | undefined): string {
  const { x, y } = point;
  if (!before) return `M${x} ${y}`;
  if (isSlanted(before, point)) {
    const bend = (x - before.x) * 0.55;
    return `C${before.x + bend} ${before.y} ${x - bend} ${y} ${x} ${y}`;
  }
  const isCorner = after && (before.x === x || after.x === x);
  return isCorner ? `L${stepToward(point, before)}Q${x} ${y} ${stepToward(point, after)}` : `L${x} ${y}`;
}

/** SVG path data for a link and its head, which is solid for the authored order and open for a need. */
export function linkPaths(link: Link): { line: string; head: string; width: number; isSolid: boolean } {
  const isSolid = isAuthored(link);
  const { x, y } = link.points.at(-1) ?? { x: 0, y: 0 };
  const points = link.points.with(-1, { x: x - 7, y });
  const [start, next] = link.points;
  // An arrow that leaves on the left, where others arrive, starts with a ring.
  const ring = start && next && next.x < start.x ? `M${start.x - 0.5} ${start.y}a1.6 1.6 0 1 0 0 .01` : "";
  return {
    line: points.map((point, index) => segmentTo(point, points[index - 1], points[index + 1])).join(""),
    head: ring + (isSolid ? `M${x - 1} ${y}l-7 -4v8Z` : `M${x - 7} ${y}H${x - 1}m-4.5 -3.5l4.5 3.5l-4.5 3.5`),
    width: isSolid ? 2.1 : link.kind === "broken" ? 1.8 : 1.2,
    isSolid,
  };
}
