import type { Viewport } from "@xyflow/react";
import { useState } from "react";
import type { Card, Column, Scene } from "@/lib/present/layout/scene";
import { useSize, type Size } from "@/components/data/use-size";
import { confine, firstViewport, fit, reveal, startAt, zoomBy } from "./viewport";

/** The frame gains and loses less height than this as the answer above it changes length. */
const SLACK = 90;

/** Where the picture is in its frame. It is framed anew only when one of the two changes size, never for health. */
export function useFraming(scene: Scene, selected: Card | undefined) {
  const [frame, measure] = useSize();
  const [held, setHeld] = useState<{ sizes: string; height: number; selected?: string; viewport: Viewport }>();
  const sizes = [scene.width, scene.height, frame?.width].join();

  const kept = frame && held?.sizes === sizes && Math.abs(held.height - frame.height) < SLACK ? held : undefined;

  if (frame && (!kept || kept.selected !== selected?.id)) {
    const viewport = reveal(kept?.viewport ?? firstViewport(scene, frame), selected, scene, frame);
    setHeld({ sizes, height: kept?.height ?? frame.height, selected: selected?.id, viewport });
  }

  const move = (change: (viewport: Viewport, frame: Size) => Viewport) =>
    setHeld((last) => last && frame && { ...last, viewport: change(last.viewport, frame) });

  return {
    measure,
    frame,
    viewport: held?.viewport,
    panTo: (wanted: Viewport) => move((_, size) => confine(wanted, scene, size)),
    show: (card: Card) => move((viewport, size) => reveal(viewport, card, scene, size)),
    goTo: (column: Column) => move((viewport, size) => startAt(viewport, column, scene, size)),
    zoom: (factor: number) => move((viewport, size) => zoomBy(viewport, factor, scene, size)),
    fitAll: () => move((_, size) => fit(scene, size)),
  };
}
