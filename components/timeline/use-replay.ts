import { useQuery } from "@tanstack/react-query";
import type { TimelineView } from "@/lib/features/history/views";
import { replayOf } from "@/lib/features/history/replay";
import { apiQuery } from "@/components/data/queries";
import { useAddress } from "@/components/data/use-address";
import { useDraggedParameter } from "./use-dragged-parameter";

/** A sync that is under way grows with the clock. */
const GROW_MS = 2000;

/** History is the same whichever moment is shown. */
export function useHistory<Body>(route: string, id?: string) {
  const { root } = useAddress().parameters;
  return useQuery({ ...apiQuery<Body>(route, { root, id }), refetchInterval: GROW_MS });
}

function timeOf(text: string | undefined): number | undefined {
  const time = Number(text) || Date.parse(text ?? "");
  return Number.isNaN(time) ? undefined : time;
}

export type Replaying = NonNullable<ReturnType<typeof useReplay>>;

/** The unit's sync at the moment in the URL. Undefined while there is no history. */
export function useReplay(unit: string) {
  const { data: timeline } = useHistory<TimelineView>("timeline", unit);
  const attempt = Number(useAddress().parameters.attempt) || undefined;
  const [moment, dragTo] = useDraggedParameter("at");
  const at = timeOf(moment);
  const replay = timeline && replayOf(timeline, at, attempt);
  if (!timeline || !replay) return undefined;
  const { momentAt } = replay;
  return { ...replay, timeline, at, seek: momentAt && ((time: number) => dragTo(momentAt(time)?.toString())) };
}
