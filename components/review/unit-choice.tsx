import { changeAddress } from "../data/use-address";
import { unitName } from "../inspector/story-parts";

export function UnitChoice({ units, current }: { units: string[]; current: string }) {
  return (
    <select
      aria-label="Unit"
      value={current}
      onChange={({ target }) => changeAddress({ unit: target.value, node: undefined, gate: undefined })}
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
