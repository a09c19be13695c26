import { useState, type ReactNode } from "react";
import { IconButton } from "@/components/widgets/icon";

/** Until the user decides, the list gives way to the inspector on all but a wide screen. */
const GIVES_WAY = {
  list: "max-[105rem]:group-has-data-inspector/waves:hidden",
  rail: "hidden max-[105rem]:group-has-data-inspector/waves:block",
};

/** The left panel. It follows the graph in the page, so that Tab reaches the graph first. */
export function UnitDrawer({ children }: { children: (toggle: ReactNode) => ReactNode }) {
  const [isOpen, setOpen] = useState<boolean>();
  return (
    <div className="order-first flex shrink-0 border-r border-line bg-surface max-xl:hidden">
      {isOpen !== true && (
        <div className={`px-1.5 py-3 ${isOpen === undefined ? GIVES_WAY.rail : ""}`}>
          <IconButton icon="sidebar" label="Show the list of units" onClick={() => setOpen(true)} />
        </div>
      )}
      {isOpen !== false && (
        <div className={`flex w-56 2xl:w-64 ${isOpen === undefined ? GIVES_WAY.list : ""}`}>
          {children(<IconButton icon="sidebar" label="Hide the list of units" onClick={() => setOpen(false)} />)}
        </div>
      )}
    </div>
  );
}
