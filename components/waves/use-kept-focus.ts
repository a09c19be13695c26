import { useEffect, useRef } from "react";

/**
 * Tab starts at the returned element when the page opens, and so is near the graph. When the focused card goes with
 * its unit, the next unit's graph takes the focus.
 */
export function useKeptFocus(unit: string | undefined) {
  const start = useRef<HTMLDivElement>(null);
  const first = useRef<string>(undefined);
  useEffect(() => {
    const area = start.current;
    const active = document.activeElement;
    if (!area || !unit || active?.closest("input, select, dialog")) return;
    first.current ??= unit;
    if (first.current === unit && !area.parentElement?.contains(active)) area.focus({ preventScroll: true });
    if (first.current === unit) return;
    first.current = "";
    if (active !== document.body) return;
    area.focus({ preventScroll: true });
    // The cards come once their frame has been measured.
    const focusCard = () => {
      const card = area.querySelector<HTMLElement>('[data-card][tabindex="0"]');
      if (card && document.activeElement === area) card.focus({ preventScroll: true });
      if (card) observer.disconnect();
    };
    const observer = new MutationObserver(focusCard);
    observer.observe(area, { childList: true, subtree: true });
    focusCard();
    return () => observer.disconnect();
  }, [unit]);
  return start;
}
