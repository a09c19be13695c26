import type { Viewport } from "@xyflow/react";
import { clamp } from "@/lib/present/layout/clamp";
import { GRID, type Card, type Column, type Scene } from "@/lib/present/layout/scene";
import type { Size } from "@/components/data/use-size";

export const LEAST_ZOOM = 0.2;
export const MOST_ZOOM = 1.6;
/** Below this the cards cannot be read, so a large picture is panned and not shrunk. */
const READABLE_ZOOM = 0.72;
export const MARGIN = 20;

/** The picture never leaves the frame. One that is narrower stands in its middle. */
export function confine({ x, y, zoom }: Viewport, scene: Size, frame: Size): Viewport {
  const spare = frame.width - scene.width * zoom;
  return {
    zoom,
    x: spare > 0 ? Math.round(spare / 2) : clamp(x, spare, 0),
    y: clamp(y, Math.min(0, frame.height - scene.height * zoom - MARGIN), 0),
  };
}

/** Pans as little as brings the card into view. */
export function reveal(viewport: Viewport, card: Card | undefined, scene: Size, frame: Size): Viewport {
  if (!card) return viewport;
  const { zoom } = viewport;
  const rightmost = frame.width - (card.x + GRID.cardWidth) * zoom - MARGIN;
  const lowest = frame.height - (card.y + GRID.cardHeight) * zoom - MARGIN / 2;
  const x = clamp(viewport.x, (GRID.left - card.x) * zoom, rightmost);
  const y = clamp(viewport.y, (GRID.header - card.y) * zoom, lowest);
  return confine({ x, y, zoom }, scene, frame);
}

export function startAt(viewport: Viewport, column: Column, scene: Size, frame: Size): Viewport {
  return confine({ ...viewport, x: (GRID.left - column.x) * viewport.zoom }, scene, frame);
}

export function fit(scene: Size, frame: Size, least = LEAST_ZOOM): Viewport {
  const zoom = Math.min(frame.width / scene.width, (frame.height - MARGIN) / scene.height);
  return confine({ x: 0, y: 0, zoom: clamp(zoom, least, 1) }, scene, frame);
}

/** As much as can be read. Where that is not all, the trouble is in view. */
export function firstViewport(scene: Scene, frame: Size): Viewport {
  const worst = scene.cards.find((card) => card.cause) ?? scene.cards.find((card) => card.mark.tone === "bad");
  const whole = fit(scene, frame, READABLE_ZOOM);
  if (!worst) return whole;
  const x = frame.width / 3 - (worst.x + GRID.cardWidth / 2) * whole.zoom;
  return reveal(confine({ ...whole, x }, scene, frame), worst, scene, frame);
}

export function zoomBy(viewport: Viewport, factor: number, scene: Size, frame: Size): Viewport {
  const zoom = clamp(viewport.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
  const around = (offset: number, length: number) => length / 2 - ((length / 2 - offset) * zoom) / viewport.zoom;
  return confine({ zoom, x: around(viewport.x, frame.width), y: around(viewport.y, frame.height) }, scene, frame);
}
