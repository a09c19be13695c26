import { refKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";

export function nodeId({ unit, wave, ref }: Resource): string {
  return `${unit.id}~${wave.phase}~${refKey(ref)}`;
}
