import type { Edge, EdgeProps } from "@xyflow/react";
import { linkPaths } from "@/lib/present/layout/link-paths";
import { LINE_DASHES, type RoutedLink } from "@/lib/present/layout/scene";

export type LinkEdge = Edge<{ link: RoutedLink; chosen: boolean; faint: boolean }, "link">;

/** Draws the route that the layout found, and ignores React Flow's own ends. */
export function LinkView({ data }: EdgeProps<LinkEdge>) {
  if (!data) return null;
  const { link, chosen, faint } = data;
  const { line, head } = linkPaths(link);
  const colour = link.tone !== "idle" ? "text-tone" : chosen ? "text-ink" : "text-edge";
  return (
    <g data-tone={link.tone} className={colour} opacity={faint ? 0.3 : 1}>
      <title>{link.label}</title>
      <path
        d={line}
        fill="none"
        stroke="currentColor"
        strokeWidth={link.tone === "bad" ? 2.2 : chosen ? 1.6 : 1.3}
        strokeLinecap="round"
        strokeDasharray={LINE_DASHES[link.line]}
      />
      <path d={line} fill="none" stroke="transparent" strokeWidth={10} className="[pointer-events:stroke]" />
      <path d={head} fill="currentColor" />
    </g>
  );
}
