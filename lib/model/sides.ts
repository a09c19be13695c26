import type { Resource } from "./unit";
import { holdersOf } from "./unit-tree";

/** A provider and a consumer as resources of the nearest unit that holds both: themselves, or units around them. */
export interface Sides {
  provider: Resource;
  consumer: Resource;
}

export function commonSides(provider: Resource, consumer: Resource): Sides | undefined {
  const consumerSide = holdersOf(consumer);
  for (const holder of holdersOf(provider)) {
    const peer = consumerSide.find(({ unit }) => unit === holder.unit);
    if (peer) return { provider: holder, consumer: peer };
  }
  return undefined;
}
