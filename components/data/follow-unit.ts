import type { QueryClient } from "@tanstack/react-query";
import { applyUnitEvent } from "@/lib/view/unit-change";
import type { UnitEvent, VersionedUnitView } from "@/lib/view/views";
import { apiQuery } from "./queries";

/** Applies the stream's `unit` events to the page's copy of that unit. `refetch` is called when one does not fit. */
export function followUnit(client: QueryClient, unit: { root?: string; id?: string }, refetch: (id: string) => void) {
  const { queryKey } = apiQuery("unit", unit);
  const waiting: UnitEvent[] = [];

  function catchUp() {
    if (waiting.length === 0) return;
    const state = client.getQueryState<VersionedUnitView>(queryKey);
    // An answer on its way may be older than these events, and would overwrite them.
    if (state?.fetchStatus === "fetching") return;
    let next = state?.data;
    for (const event of waiting.splice(0)) next &&= applyUnitEvent(next, event);
    if (!next || state?.isInvalidated) refetch(unit.id ?? "");
    else if (next !== state?.data) client.setQueryData(queryKey, next);
  }

  const unsubscribe = client.getQueryCache().subscribe(catchUp);
  return {
    apply(event: UnitEvent) {
      waiting.push(event);
      catchUp();
    },
    stop() {
      unsubscribe();
      if (waiting.length > 0) refetch(unit.id ?? "");
    },
  };
}
