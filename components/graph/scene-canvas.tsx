import { ReactFlow } from "@xyflow/react";
import { useDeferredValue, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { neighbourOf } from "@/lib/present/layout/neighbour";
import type { Card, Column, Point, Scene } from "@/lib/present/layout/scene";
import { sceneSvg } from "@/lib/present/layout/scene-svg";
import { Icon, IconButton } from "@/components/widgets/icon";
import { CardView } from "./card-node";
import { GraphKey } from "./graph-key";
import { GridBackdrop } from "./grid-backdrop";
import { GridHeadings } from "./grid-headings";
import { LinkView } from "./link-edge";
import { useElements } from "./use-elements";
import { useFraming } from "./use-framing";
import { LEAST_ZOOM, MARGIN, MOST_ZOOM } from "./viewport";
import { WavePicker } from "./wave-picker";

const NODE_TYPES = { card: CardView };
const EDGE_TYPES = { link: LinkView };
const ZOOM_STEP = 1.25;
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Cards are buttons with keys of their own, and nothing can be moved, joined or deleted. */
const READ_ONLY = {
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  disableKeyboardA11y: true,
  zoomOnDoubleClick: false,
  zoomOnScroll: false,
  deleteKeyCode: null,
  selectionKeyCode: null,
  panActivationKeyCode: null,
} as const;

interface SceneCanvasProps {
  scene: Scene;
  /** Names the picture, and the file that it is saved to. */
  name: string;
  caption: string;
  selected?: Card;
  onSelect: (card: Card | undefined) => void;
  onOpen?: (unit: string) => void;
  onGate?: (column: Column) => void;
  /** The canvas sits in a page that scrolls, so it leaves the wheel alone and takes the height that it needs. */
  inPage?: boolean;
  /** More controls for the bar under it. */
  tools?: ReactNode;
}

function saveSvg(scene: Scene, name: string, caption: string) {
  const href = URL.createObjectURL(new Blob([sceneSvg(scene, `${name}: ${caption}`)], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Draws a Scene, with panning, zooming, keys and export. */
export function SceneCanvas({
  scene,
  name,
  caption,
  selected,
  onSelect,
  onOpen,
  onGate,
  inPage,
  tools,
}: SceneCanvasProps) {
  const { measure, frame, viewport, panTo, show, goTo, zoom, fitAll } = useFraming(scene, selected);
  // Mounting React Flow is deferred, or it would lengthen the task that measures the frame.
  const isFramed = useDeferredValue(viewport !== undefined);
  const [focused, setFocused] = useState<string>();
  const [hovered, setHovered] = useState<string>();
  const tabStop = scene.cards.find((card) => card.id === focused) ?? selected ?? scene.cards[0];
  const { nodes, edges } = useElements(scene, selected?.id, tabStop?.id, hovered ?? selected?.id);

  function cardAt({ target }: { target: EventTarget }) {
    const button = target instanceof Element ? target.closest<HTMLElement>("[data-card]") : null;
    return { button, card: scene.cards.find((card) => card.id === button?.dataset.card) };
  }

  function onClick(event: MouseEvent) {
    const { button, card } = cardAt(event);
    if (!card) return;
    const again = event.detail > 1 || (event.detail === 0 && card === selected);
    if (card.opens && onOpen && (again || button?.dataset.opens)) onOpen(card.opens);
    else onSelect(card);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { card } = cardAt(event);
    const direction = DIRECTIONS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (card && direction) {
      const next = neighbourOf(scene.cards, card, direction) ?? card;
      event.currentTarget
        .querySelector<HTMLElement>(`[data-card="${CSS.escape(next.id)}"]`)
        ?.focus({ preventScroll: true });
    } else if (event.key === "Escape") onSelect(undefined);
    else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    else if (event.key === "-") zoom(1 / ZOOM_STEP);
    else if (event.key === "0") fitAll();
    else return;
    event.preventDefault();
  }

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2">
      <div
        ref={measure}
        role="group"
        aria-label={`Graph of ${name}`}
        onClick={onClick}
        onPointerOver={(event) => setHovered(cardAt(event).card?.id)}
        onPointerLeave={() => setHovered(undefined)}
        onKeyDown={onKeyDown}
        onFocus={(event) => {
          const { card } = cardAt(event);
          if (!card || !event.target.matches(":focus-visible")) return;
          setFocused(card.id);
          setHovered(card.id);
          show(card);
        }}
        className={`relative isolate min-h-0 overflow-clip ${inPage ? "w-full" : "flex-1"}`}
        style={
          inPage ? { aspectRatio: scene.width / (scene.height + 1.5 * MARGIN), maxHeight: scene.height + MARGIN } : {}
        }
      >
        {isFramed && viewport && frame && (
          <div className="absolute inset-0">
            <GridBackdrop scene={scene} viewport={viewport} />
            <ReactFlow
              {...READ_ONLY}
              nodes={nodes}
              edges={edges}
              nodeTypes={NODE_TYPES}
              edgeTypes={EDGE_TYPES}
              viewport={viewport}
              onViewportChange={panTo}
              minZoom={LEAST_ZOOM}
              maxZoom={MOST_ZOOM}
              panOnScroll={!inPage}
              preventScrolling={!inPage}
              onPaneClick={() => onSelect(undefined)}
            />
            <GridHeadings scene={scene} viewport={viewport} frame={frame} onGate={onGate} />
          </div>
        )}
      </div>
      <div className="flex flex-wrap items-center justify-end gap-1.5">
        <div className="min-w-56 flex-1 text-xs text-muted max-sm:basis-full">
          <GraphKey scene={scene} />
          <p>{scene.folded.join(" · ")}</p>
        </div>
        {!inPage && viewport && frame && scene.width * viewport.zoom > frame.width + MARGIN && (
          <WavePicker columns={scene.columns} viewport={viewport} width={frame.width} onPick={goTo} />
        )}
        {tools}
        <div className="contents pointer-coarse:hidden">
          <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
        </div>
        <IconButton icon="fit" label="Fit the whole graph" onClick={fitAll} />
        <button
          type="button"
          aria-label="Export as SVG"
          className="button"
          onClick={() => saveSvg(scene, name, caption)}
        >
          <Icon name="download" className="text-muted" /> SVG
        </button>
      </div>
    </div>
  );
}
