import type { Viewport } from "@xyflow/react";
import { useCallback, useState } from "react";
import type { Card, Scene } from "@/lib/layout/scene";
import { confine, firstViewport, fit, reveal, zoomBy, type Size } from "./viewport";

/** Where the picture is in its frame. It is framed anew only when one of the two changes size, never for health. */
export function useFraming(scene: Scene, selected: Card | undefined) {
  const [frame, setFrame] = useState<Size>();
  const [held, setHeld] = useState<{ sizes: string; selected?: string; viewport: Viewport }>();
  const sizes = [scene.width, scene.height, frame?.width].join();

  if (frame && (held?.sizes !== sizes || held.selected !== selected?.id)) {
    const start = held?.sizes === sizes ? held.viewport : firstViewport(scene, frame);
    setHeld({ sizes, selected: selected?.id, viewport: reveal(start, selected, scene, frame) });
  }

  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const read = () => setFrame({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(read);
    read();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const move = (change: (viewport: Viewport, frame: Size) => Viewport) =>
    setHeld((last) => last && frame && { ...last, viewport: change(last.viewport, frame) });

  return {
    measure,
    viewport: held?.viewport,
    panTo: (wanted: Viewport) => move((_, size) => confine(wanted, scene, size)),
    show: (card: Card) => move((viewport, size) => reveal(viewport, card, scene, size)),
    zoom: (factor: number) => move((viewport, size) => zoomBy(viewport, factor, scene, size)),
    fitAll: () => move((_, size) => fit(scene, size)),
  };
}
