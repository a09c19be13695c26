import type { ReactNode } from "react";
import type { Chain } from "@/lib/present/layout/chain";
import { figure } from "@/lib/view/words";

interface ChainNoteProps {
  name: string;
  chain: Chain | undefined;
  onClear: () => void;
  children?: ReactNode;
}

/** Says that the graph shows one chain, and leads back to all of it. */
export function ChainNote({ name, chain, onClear, children }: ChainNoteProps) {
  const { before = 0, after = 0 } = chain ?? {};
  return (
    <div
      role="status"
      className="flex min-h-8 min-w-0 items-center gap-2.5 rounded-lg border border-accent/40 bg-surface px-2.5 text-xs"
    >
      <p className="min-w-0 flex-1 lg:truncate">
        Chain of <b className="font-semibold">{name}</b>: {figure(before)} before, {figure(after)} after
      </p>
      {children}
      <button type="button" className="link shrink-0 py-1" onClick={onClear}>
        Show all
      </button>
    </div>
  );
}
