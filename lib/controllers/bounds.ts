import { uniqueBy } from "@/lib/base/collections";
import { makeRef, refKey, type Ref } from "@/lib/model/ref";
import type { UnreadPart } from "@/lib/model/rendering";

/** What a tenant's unit may name. Anyone can write any name, and must learn nothing by it. */
export interface Bounds {
  holds(object: Ref): boolean;
  /** Whether it may deploy to this namespace of its destination. */
  reaches(namespace: string): boolean;
}

export const UNBOUNDED: Bounds = { holds: () => true, reaches: () => true };

/** `earlier` is what rendering has left out already. */
export function confine<Item extends { ref: Ref }>(
  items: readonly Item[],
  bounds: Bounds,
  earlier: readonly Ref[] = [],
) {
  if (bounds === UNBOUNDED && earlier.length === 0) return { kept: [...items], leftOut: undefined };
  const outside = items.filter(({ ref }) => !bounds.holds(ref)).map(({ ref }) => ref);
  const leftOut = uniqueBy([...earlier, ...outside], refKey);
  return { kept: items.filter(({ ref }) => bounds.holds(ref)), leftOut: leftOut.length > 0 ? leftOut : undefined };
}

export function bringsNoApis(bounds: Bounds, cluster: string): true | undefined {
  return (
    !bounds.holds(makeRef("apiextensions.k8s.io", "CustomResourceDefinition", undefined, "*", cluster)) || undefined
  );
}

/** The catalog's stand-in for an unread chart is looked up in the chart's namespace. */
export function confineUnread(parts: UnreadPart[], bounds: Bounds): UnreadPart[] {
  if (bounds === UNBOUNDED) return parts;
  return parts.map((part) =>
    part.namespace && !bounds.reaches(part.namespace) ? { ...part, namespace: undefined } : part,
  );
}
