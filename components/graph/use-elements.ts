import { useMemo, useState } from "react";
import { isSameData } from "@/lib/base/same-data";
import { GRID, type Scene } from "@/lib/present/layout/scene";
import type { CardNode } from "./card-node";
import type { LinkEdge } from "./link-edge";

/** Among more links than this, only those of one card can be followed. */
const CROWD = 16;

/** React Flow redraws a node or an edge whose object is new, so an unchanged one is given its last object back. */
function createKeeper<Item extends { id: string }>() {
  let last = new Map<string, Item>();
  return (items: Item[]): Item[] => {
    const kept = items.map((item) => {
      const old = last.get(item.id);
      return old && isSameData(old, item) ? old : item;
    });
    last = new Map(kept.map((item) => [item.id, item]));
    return kept;
  };
}

/** A Scene as React Flow takes it. Tab reaches the card `tabStop`, and the links of the card `lit` stand out. */
export function useElements(
  { cards, links }: Scene,
  chosen: string | undefined,
  tabStop: string | undefined,
  lit: string | undefined,
) {
  const [keepNodes] = useState(createKeeper<CardNode>);
  const [keepEdges] = useState(createKeeper<LinkEdge>);
  const nodes = useMemo(
    () =>
      keepNodes(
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
      ),
    [keepNodes, cards, chosen, tabStop],
  );
  const edges = useMemo(
    () =>
      keepEdges(
        links.map((link): LinkEdge => {
          const own = link.from === lit || link.to === lit;
          const faint = links.length > CROWD && lit !== undefined && !own && link.tone !== "bad";
          const ends = { source: link.from, target: link.to };
          return {
            id: `${link.from} ${link.to}`,
            type: "link",
            ...ends,
            ariaLabel: link.label,
            data: { link, chosen: own, faint },
          };
        }),
      ),
    [keepEdges, links, lit],
  );
  return { nodes, edges };
}
