import { useEffect, useRef, useState, type KeyboardEvent, type MouseEvent } from "react";
import { countOf } from "@/lib/model/message";
import { ALL_WAVES } from "@/lib/present/layout/cells";
import { LINK_STYLES, type Graph } from "@/lib/present/layout/graph";
import { neighbourOf } from "@/lib/present/layout/neighbour";
import type { Card, Link, Point, Scene } from "@/lib/present/layout/scene";
import { graphSvg, type Caption } from "@/lib/present/layout/scene-svg";
import { changeAddress } from "@/components/data/use-address";
import { Icon, IconButton } from "@/components/widgets/icon";
import { CardView } from "./card-view";
import { GraphKey } from "./graph-key";
import { GridBackdrop } from "./grid-backdrop";
import { GridHeadings } from "./grid-headings";
import { LinkView } from "./link-view";
import { useRoom } from "./use-room";
import { closeFolds, openFold, useScene } from "./use-scene";
import { useScroller } from "./use-scroller";

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** Among more links than this, only those of one card can be followed. */
const CROWD = 10;

interface SceneCanvasProps {
  graph: Graph;
  /** Names the picture, and the file that it is saved to. */
  name: string;
  caption: () => Caption;
  /** The id of an item. */
  selected?: string;
  onSelect: (card: Card | undefined) => void;
  onOpen: (unit: string) => void;
  onGate?: (wave: string | undefined) => void;
  /** The canvas sits in a page that scrolls, and takes the height that it needs. */
  inPage?: boolean;
}

function saveSvg(svg: string, name: string) {
  const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

const buttonOf = (frame: Element | null, id: string) =>
  frame?.querySelector<HTMLElement>(`[data-card="${CSS.escape(id)}"]`);

function Links({ scene: { links, width, height }, lit }: { scene: Scene; lit?: string }) {
  const isOwn = ({ from, to }: Link) => from === lit || to === lit;
  const fadesOthers = links.length > CROWD && links.some(isOwn);
  const opacityOf = (link: Link) => {
    if (isOwn(link)) return 1;
    return fadesOthers ? 0.15 : links.length > 2 * CROWD && LINK_STYLES[link.kind].tone === "idle" ? 0.55 : 1;
  };
  return (
    <svg aria-hidden width={width} height={height} className="pointer-events-none absolute top-0">
      {links.map((link) => (
        <LinkView
          key={`${link.from} ${link.to} ${link.kind}`}
          link={link}
          lit={isOwn(link)}
          opacity={opacityOf(link)}
        />
      ))}
    </svg>
  );
}

/** Draws a Graph in the room that it has, with folds, zoom, keys, a key and export. */
export function SceneCanvas({
  graph,
  name,
  caption,
  selected,
  onSelect,
  onOpen,
  onGate,
  inPage = false,
}: SceneCanvasProps) {
  const [room, measure] = useRoom(inPage);
  const { scroller, zoom, zoomTo, onPointerMove } = useScroller();
  const [focused, setFocused] = useState<string>();
  const clicked = useRef<Card>(undefined);
  const [pointed, setPointed] = useState<string>();
  const { scene, key, allNeeds, hasOpenFolds } = useScene(graph, room, zoom, selected, pointed);
  const chosen = scene?.cardOf.get(selected ?? "");
  const tabStop = scene?.cardOf.get(focused ?? "") ?? chosen ?? scene?.cards[0];
  const leastZoom = scene?.density.lines === 1 ? Math.min(zoom, 0) : undefined;

  // Only the frame scrolls to the selection: the page stays with the answer.
  const [chosenX, chosenY] = chosen && scene ? [chosen.x * scene.scale, chosen.y * scene.scale] : [];
  useEffect(() => {
    const frame = scroller.current;
    if (!frame || chosenX === undefined || chosenY === undefined) return;
    const isOut = (at: number, start: number, length: number) => at < start || at > start + length - 60;
    if (isOut(chosenX, frame.scrollLeft, frame.clientWidth) || isOut(chosenY, frame.scrollTop, frame.clientHeight))
      frame.scrollTo(chosenX - frame.clientWidth / 3, chosenY - frame.clientHeight / 2);
  }, [scroller, chosenX, chosenY]);

  function cardAt({ target }: { target: EventTarget }) {
    const button = target instanceof Element ? target.closest<HTMLElement>("[data-card]") : null;
    return { button, card: scene?.cardOf.get(button?.dataset.card ?? "") };
  }

  function onClick(event: MouseEvent) {
    const { button, card } = cardAt(event);
    // The first click of two may have moved the card from under the pointer.
    if (event.detail > 1) return clicked.current?.opens && onOpen(clicked.current.opens);
    clicked.current = card;
    if (!card) return;
    setPointed(undefined);
    if (card.fold) openFold(card.fold);
    else if (card.opens && (button?.dataset.opens ?? card === chosen)) onOpen(card.opens);
    else onSelect(card);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { card } = cardAt(event);
    const direction = DIRECTIONS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (scene && card && direction)
      buttonOf(scroller.current, (neighbourOf(scene.cards, card, direction) ?? card).id)?.focus();
    else if (event.key === "Escape") onSelect(undefined);
    else if (event.key === "+" || event.key === "=") zoomTo(zoom + 1);
    else if (event.key === "-") zoomTo(zoom - 1, leastZoom);
    else if (event.key === "0") zoomTo(0);
    else return;
    event.preventDefault();
  }

  return (
    <div className={`flex flex-col gap-2 ${inPage ? "" : "min-h-0 flex-1"}`}>
      <div ref={measure} className={inPage ? "" : "relative min-h-0 flex-1"}>
        <div
          ref={scroller}
          role="group"
          aria-label={`Graph of ${name}`}
          onClick={onClick}
          onKeyDown={onKeyDown}
          onPointerMove={onPointerMove}
          onPointerOver={(event) => event.pointerType === "mouse" && setPointed(cardAt(event).card?.id)}
          onPointerLeave={() => setPointed(undefined)}
          onBlur={() => setPointed(undefined)}
          onFocus={(event) => {
            setFocused(cardAt(event).card?.id);
            if (event.target.matches(":focus-visible")) setPointed(cardAt(event).card?.id);
          }}
          className={`isolate overflow-auto select-none ${inPage ? "" : "absolute inset-0"}`}
        >
          {scene && (
            <div className="relative" style={{ width: scene.width, height: scene.height, zoom: scene.scale }}>
              <GridBackdrop layout={scene} />
              <Links scene={scene} lit={pointed} />
              {scene.cards.map((card) => (
                <CardView
                  key={card.id}
                  card={card}
                  lines={scene.density.lines}
                  chosen={card === chosen}
                  tabbable={card === tabStop}
                />
              ))}
              <GridHeadings layout={scene} onGate={onGate} onUnfold={() => openFold(ALL_WAVES)} />
            </div>
          )}
        </div>
      </div>
      <div className="flex min-h-8 flex-wrap items-center justify-end gap-1.5">
        <GraphKey entries={key} />
        {hasOpenFolds && (
          <button type="button" className="button" onClick={closeFolds}>
            Fold again
          </button>
        )}
        {scene && scene.hiddenLinks > 0 && (
          <button
            type="button"
            className="button"
            onClick={() => changeAddress({ needs: allNeeds ? undefined : "all" }, "replace")}
          >
            {allNeeds ? "Fewer needs" : `Draw ${countOf(scene.hiddenLinks, "more need")}`}
          </button>
        )}
        {scene?.header !== 0 && (
          <>
            <IconButton icon="minus" label="Zoom out" onClick={() => zoomTo(zoom - 1, leastZoom)} />
            <IconButton icon="plus" label="Zoom in" onClick={() => zoomTo(zoom + 1)} />
            <IconButton icon="fit" label="Fit the whole graph" onClick={() => zoomTo(0)} />
          </>
        )}
        <button
          type="button"
          aria-label="Export as SVG"
          className="button"
          onClick={() => saveSvg(graphSvg(graph, caption(), allNeeds), name)}
        >
          <Icon name="download" className="text-muted" /> SVG
        </button>
      </div>
    </div>
  );
}
