import { listSome } from "@/lib/model/names";
import { countOf } from "@/lib/model/message";
import type { Rendering, UnreadPart } from "@/lib/model/rendering";
import { byIdentity } from "@/lib/base/collections";
import { STILL_FETCHING } from "@/server/sources/render/fetch/host-answers";

/** Says for the whole estate what each unit's `unresolved` says of itself: that an earlier copy is shown. */
export const staleNotices = byIdentity((renderings: readonly Rendering[]): string[] => {
  const notice = (cause: string, applies: (part: UnreadPart) => boolean) => {
    const isStale = (part: UnreadPart) => part.stale && applies(part);
    const stale = renderings.flatMap(({ units }) => units.filter(({ unread }) => unread.some(isStale)));
    if (stale.length === 0) return [];
    const sources = new Set(stale.flatMap(({ unread }) => unread.filter(isStale).map(({ name }) => name)));
    return [
      `${listSome([...sources], 3)} ${cause}, so the manifests of ${countOf(stale.length, "unit")} may be out of date.`,
    ];
  };
  const isOnItsWay = ({ reason }: UnreadPart) => reason.includes(STILL_FETCHING);
  return [
    ...notice("could not be fetched", (part) => !isOnItsWay(part)),
    ...notice("could not be fetched yet", isOnItsWay),
  ];
});
