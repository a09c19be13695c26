import { useMemo } from "react";
import { GRID, type Scene } from "@/lib/layout/scene";
import type { CardNode } from "./card-node";
import type { LinkEdge } from "./link-edge";

/** A Scene as React Flow takes it. Tab reaches the card `tabStop`, and the links of the card `lit` stand out. */
export function useElements(
  { cards, links }: Scene,
  chosen: string | undefined,
  tabStop: string | undefined,
  lit: string | undefined,
) {
  const nodes = useMemo(
    () =>
      cards.map((card): CardNode => ({
        id: card.id,
        type: "card",
        position: { x: card.x, y: card.y },
        width: GRID.cardWidth,
        height: GRID.cardHeight,
        // Without its measures React Flow forgets a changed node's handles, and its edges blink.
        measured: { width: GRID.cardWidth, height: GRID.cardHeight },
        style: { pointerEvents: "all" },
        domAttributes: { "aria-roledescription": undefined },
        data: { card, chosen: card.id === chosen, tabbable: card.id === tabStop },
      })),
    [cards, chosen, tabStop],
  );
  const edges = useMemo(
    () =>
      links.map((link): LinkEdge => ({
        id: `${link.from} ${link.to}`,
        type: "link",
        source: link.from,
        target: link.to,
        ariaLabel: link.label,
        data: { link, chosen: link.from === lit || link.to === lit },
      })),
    [links, lit],
  );
  return { nodes, edges };
}
