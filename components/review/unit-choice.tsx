import { unitName } from "@/lib/view/words";
import { changeAddress } from "@/components/data/use-address";
import { NO_SELECTION } from "@/components/data/selection";

export const GRAPH_ANCHOR = "unit-graph";

/** `under` is the root to draw the unit under, where there are several. */
export function showOnGraph(unit: string | undefined, under: string | undefined): void {
  changeAddress({ unit, under, side: undefined, ...NO_SELECTION });
  const graph = document.getElementById(GRAPH_ANCHOR);
  graph?.focus({ preventScroll: true });
  graph?.scrollIntoView();
}

export function UnitChoice({ units, current }: { units: string[]; current: string }) {
  return (
    <select
      aria-label="Unit"
      value={current}
      onChange={({ target }) => changeAddress({ unit: target.value, under: undefined, ...NO_SELECTION })}
      className="field max-w-72 font-medium"
    >
      {[...new Set([...units, current])].map((id) => (
        <option key={id} value={id}>
          {unitName(id)} ({id.split("/")[0]})
        </option>
      ))}
    </select>
  );
}
