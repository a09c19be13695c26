import { useState, type ReactNode } from "react";
import { figure } from "@/lib/view/words";

interface PagedProps<Item> {
  items: readonly Item[];
  /** How many are shown at first. */
  size: number;
  children: (shown: readonly Item[]) => ReactNode;
}

const STEP = 100;

/** Draws the head of a long list, and more of it on request. */
export function Paged<Item>({ items, size, children }: PagedProps<Item>) {
  const [asked, setLimit] = useState(0);
  const limit = Math.max(asked, size);
  // A button that hides a row or two saves nothing.
  const rest = items.length > limit + Math.ceil(size / 3) ? items.length - limit : 0;
  return (
    <>
      {children(rest > 0 ? items.slice(0, limit) : items)}
      {rest > 0 && (
        <button
          type="button"
          onClick={() => setLimit(limit + STEP)}
          className="w-full rounded-lg py-2 text-xs font-medium text-accent -outline-offset-2 hover:bg-sunken"
        >
          {rest > STEP ? `Show ${STEP} more of ${figure(rest)}` : `Show ${rest} more`}
        </button>
      )}
    </>
  );
}
