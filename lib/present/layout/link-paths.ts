import type { Point, RoutedLink } from "./scene";

const CORNER = 10;
const HEAD = 8;

function stepToward(from: Point, to: Point, length: number): string {
  const distance = Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
  const step = Math.min(length, distance / 2);
  return `${from.x + Math.sign(to.x - from.x) * step} ${from.y + Math.sign(to.y - from.y) * step}`;
}

function roundedLine(points: readonly Point[]): string {
  const parts = points.map((point, index) => {
    const before = points[index - 1];
    const after = points[index + 1];
    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${stepToward(point, before, HEAD)}`;
    return `L${stepToward(point, before, CORNER)}Q${point.x} ${point.y} ${stepToward(point, after, CORNER)}`;
  });
  return parts.join("");
}

/** SVG path data for a link, and for the arrowhead at its end. */
export function linkPaths({ points, curved }: RoutedLink): { line: string; head: string } {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return { line: "", head: "" };
  const dx = Math.sign(tip.x - before.x);
  const dy = curved ? 0 : Math.sign(tip.y - before.y);
  const barb = (side: number) => `${tip.x - dx * HEAD + dy * side} ${tip.y - dy * HEAD + dx * side}`;
  const curve = () => {
    const end = tip.x - dx * HEAD;
    const bend = (end - before.x) * 0.62;
    return `M${before.x} ${before.y}C${before.x + bend} ${before.y} ${end - bend} ${tip.y} ${end} ${tip.y}`;
  };
  return { line: curved ? curve() : roundedLine(points), head: `M${tip.x} ${tip.y}L${barb(4.5)}L${barb(-4.5)}Z` };
}
