import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { TimelineView } from "@/lib/api/history-views";
import { replayOf } from "@/lib/history/replay";
import { apiQuery } from "../data/queries";
import { changeAddress, useAddress } from "../data/use-address";

/** A sync that is under way grows with the clock. */
const GROW_MS = 2000;
/** Browsers limit how often the address may change, and each change fetches a moment. */
const ADDRESS_PAUSE_MS = 150;

/** History is the same whichever moment is shown. */
export function useHistory<Body>(route: string, id?: string) {
  const { root } = useAddress().parameters;
  return useQuery({ ...apiQuery<Body>(route, { root, id }), refetchInterval: GROW_MS });
}

function timeOf(text: string | undefined): number | undefined {
  const time = Number(text) || Date.parse(text ?? "");
  return Number.isNaN(time) ? undefined : time;
}

/** The moment in the URL; undefined is now. A drag shows at once, and the URL follows. */
function useMoment() {
  const inAddress = timeOf(useAddress().parameters.at);
  const [dragged, setDragged] = useState<{ at: number | undefined }>();
  const pending = useRef<{ at?: number; timer?: ReturnType<typeof setTimeout> }>({});
  if (dragged && dragged.at === inAddress) setDragged(undefined);
  useEffect(() => () => clearTimeout(pending.current.timer), []);

  function moveTo(at: number | undefined) {
    setDragged({ at });
    pending.current.at = at;
    pending.current.timer ??= setTimeout(() => {
      changeAddress({ at: pending.current.at?.toString() }, "replace");
      pending.current.timer = undefined;
    }, ADDRESS_PAUSE_MS);
  }
  return { at: dragged ? dragged.at : inAddress, moveTo };
}

export type Replaying = NonNullable<ReturnType<typeof useReplay>>;

/** The unit's sync at the moment in the URL. Undefined while there is no history. */
export function useReplay(unit: string) {
  const { data: timeline } = useHistory<TimelineView>("timeline", unit);
  const attempt = Number(useAddress().parameters.attempt) || undefined;
  const { at, moveTo } = useMoment();
  const replay = timeline && replayOf(timeline, at, attempt);
  if (!timeline || !replay) return undefined;
  const { momentAt } = replay;
  return { ...replay, timeline, at, seek: momentAt && ((time: number) => moveTo(momentAt(time))) };
}
