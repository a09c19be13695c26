import { refKey } from "../model/ref";
import type { Resource } from "../model/unit";

export function nodeId({ unit, wave, ref }: Resource): string {
  return `${unit.id}~${wave.phase}~${refKey(ref)}`;
}
