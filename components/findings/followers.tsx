import { useState, type ReactNode } from "react";
import type { Finding } from "@/lib/model/finding";
import { followersText } from "@/lib/view/stories";
import { Paged } from "@/components/controls/paged";
import { Icon } from "@/components/widgets/icon";

interface FollowersProps<Item> {
  lead: Finding<string>;
  items: Item[];
  /** The index of the one that the URL names, or -1. */
  linked?: number;
  narrow?: boolean;
  children: (item: Item) => ReactNode;
}

/** The rest of a story's findings, folded under the one that leads it. */
export function Followers<Item>({ lead, items, linked = -1, narrow, children }: FollowersProps<Item>) {
  const [isChosen, setChosen] = useState<boolean>();
  if (linked >= 0 && isChosen === undefined) setChosen(true);
  if (items.length === 0) return null;
  const open = isChosen ?? false;
  return (
    <li className={narrow ? "pb-1 pl-6" : "pb-2 pl-8"}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
        className="flex gap-1 rounded-md px-2 py-1 text-left text-xs font-medium text-accent -outline-offset-2 hover:bg-canvas"
      >
        <Icon name={open ? "minus" : "plus"} className="mt-px" /> {followersText(lead, items.length)}
      </button>
      {open && (
        <Paged items={items} size={Math.max(50, linked + 1)}>
          {(shown) => (
            <ul className={`border-l border-line ${narrow ? "-ml-2.5" : "-ml-2 sm:ml-2"}`}>{shown.map(children)}</ul>
          )}
        </Paged>
      )}
    </li>
  );
}
