import { listSome } from "@/lib/model/names";
import { countOf } from "@/lib/model/message";
import type { Rendering } from "@/lib/model/rendering";
import { byIdentity } from "@/lib/base/collections";

/** Says for the whole estate what each unit's `unresolved` says of itself: that a host is down, and a copy is shown. */
export const staleNotices = byIdentity((renderings: readonly Rendering[]): string[] => {
  const stale = renderings.flatMap(({ units }) => units.filter(({ unread }) => unread.some((part) => part.stale)));
  if (stale.length === 0) return [];
  const sources = new Set(stale.flatMap(({ unread }) => unread.flatMap((part) => (part.stale ? part.name : []))));
  const units = countOf(stale.length, "unit");
  return [`${listSome([...sources], 3)} could not be fetched, so the manifests of ${units} may be out of date.`];
});
