import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type PointerEvent } from "react";
import { clamp } from "@/lib/present/layout/clamp";

const MOST_ZOOM = 5;
/** A pinch on a touchpad sends many small turns of the wheel. */
const WHEEL_PER_STEP = 60;

/** The element that scrolls a picture: the mouse drags it, Ctrl and the wheel zoom, and zooming keeps its middle. */
export function useScroller() {
  const scroller = useRef<HTMLDivElement>(null);
  const middle = useRef({ x: 0, y: 0 });
  const [zoom, setZoom] = useState(0);

  /** `least` is the step at which cards have one line. */
  function zoomTo(step: number, least = -3) {
    const frame = scroller.current;
    if (!frame) return;
    const share = (offset: number, seen: number, whole: number) => (offset > 0 ? (offset + seen / 2) / whole : 0);
    middle.current = {
      x: share(frame.scrollLeft, frame.clientWidth, frame.scrollWidth),
      y: share(frame.scrollTop, frame.clientHeight, frame.scrollHeight),
    };
    setZoom(clamp(step, least, MOST_ZOOM));
  }

  useLayoutEffect(() => {
    const frame = scroller.current;
    const { x, y } = middle.current;
    frame?.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  }, [zoom]);

  const zoomBy = useEffectEvent((steps: number) => zoomTo(zoom + steps));
  useEffect(() => {
    let turned = 0;
    function onWheel(event: WheelEvent) {
      if (!event.ctrlKey) return;
      event.preventDefault();
      turned -= event.deltaY;
      if (Math.abs(turned) < WHEEL_PER_STEP) return;
      zoomBy(Math.sign(turned));
      turned = 0;
    }
    // React's own listener is passive, and so cannot keep the browser from zooming the page.
    const frame = scroller.current;
    frame?.addEventListener("wheel", onWheel, { passive: false });
    return () => frame?.removeEventListener("wheel", onWheel);
  }, []);

  function onPointerMove({ pointerType, buttons, movementX, movementY, currentTarget, target }: PointerEvent) {
    const isOnScrollbar = target === currentTarget;
    if (pointerType === "mouse" && buttons === 1 && !isOnScrollbar) currentTarget.scrollBy(-movementX, -movementY);
  }

  return { scroller, zoom, zoomTo, onPointerMove };
}
