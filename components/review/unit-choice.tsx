import { unitName } from "@/lib/view/words";
import { changeAddress } from "@/components/data/use-address";
import { NO_SELECTION } from "@/components/data/selection";

export function UnitChoice({ units, current }: { units: string[]; current: string }) {
  return (
    <select
      aria-label="Unit"
      value={current}
      onChange={({ target }) => changeAddress({ unit: target.value, ...NO_SELECTION })}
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
