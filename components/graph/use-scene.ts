import { useMemo } from "react";
import { ALL_WAVES } from "@/lib/present/layout/cells";
import { linkScene, pairsOf } from "@/lib/present/layout/choose-links";
import type { Graph } from "@/lib/present/layout/graph";
import { layoutGrid } from "@/lib/present/layout/layout-grid";
import { layoutStack } from "@/lib/present/layout/layout-stack";
import type { Size } from "@/lib/present/layout/scene";
import { keyOf } from "@/lib/present/layout/scene-key";
import { changeAddress, useAddress } from "@/components/data/use-address";

const STACKED_BELOW = 600;
const SEPARATOR = "|";

export function openFold(key: string) {
  const open = new URLSearchParams(location.search).get("open");
  changeAddress(key === ALL_WAVES ? { unfold: "all" } : { open: open ? open + SEPARATOR + key : key });
}

export const closeFolds = () => changeAddress({ open: undefined, unfold: undefined });

/** A graph laid out for its room, with the folds and needs that the URL asks for. `pointed` is a card's id. */
export function useScene(graph: Graph, room: Size | undefined, zoom: number, selected?: string, pointed?: string) {
  const { open, unfold, needs } = useAddress().parameters;
  const allNeeds = needs === "all";
  const placed = useMemo(() => {
    if (!room) return undefined;
    const keys = [...(open?.split(SEPARATOR) ?? []), ...(unfold ? [ALL_WAVES] : [])];
    const layout = (room.width < STACKED_BELOW ? layoutStack : layoutGrid)(graph, { room, zoom, open: keys, selected });
    return { layout, pairs: pairsOf(graph, layout) };
  }, [graph, room, zoom, open, unfold, selected]);
  const still = useMemo(
    () => placed && linkScene(graph, placed.layout, { allNeeds }, placed.pairs),
    [graph, placed, allNeeds],
  );
  const scene = useMemo(
    () => (placed && pointed ? linkScene(graph, placed.layout, { allNeeds, lit: pointed }, placed.pairs) : still),
    [graph, placed, allNeeds, pointed, still],
  );
  // The key ignores the pointer, or the picture would jump as the key changes length.
  const key = useMemo(() => (still ? keyOf(still) : []), [still]);
  return { scene, key, allNeeds, hasOpenFolds: Boolean(open ?? unfold) };
}
