import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { applyChange } from "@/lib/view/apply-change";
import type { BeatEvent, ChangeEvent, EstateView, UnitEvent } from "@/lib/view/views";
import { apiAddress, apiQuery } from "./queries";
import { followUnit } from "./follow-unit";
import { createRefresher } from "./refresher";

/** Two beats and a little. */
const SILENCE_MS = 11_000;
/** A restart that is over this soon is not worth an alarm. */
const GRACE_MS = 3_000;
const RETRY_MS = 2_000;
const HIDDEN_POLL_MS = 10_000;

export interface StreamState {
  /** When the server was last heard, by the browser's clock. Set only while it is lost. */
  lostSince?: number;
  /** The server's clock minus the browser's. */
  skew: number;
}

/** Keeps every query fresh from the server's events, and reconnects by itself. The open `unit` is patched in place. */
export function useEventStream(root: string | undefined, unit: string | undefined, enabled: boolean): StreamState {
  const client = useQueryClient();
  const [refresh] = useState(() => createRefresher(client));
  const [lostSince, setLostSince] = useState<number>();
  const [skew, setSkew] = useState(0);

  useEffect(() => {
    if (!enabled) return;
    const estateQuery = apiQuery<EstateView>("estate", { root });
    const follower = followUnit(client, { root, id: unit }, (id) => refresh([id]));
    /** The version of the last change whose `unit` event was heard. */
    let patchedAt: number | undefined;
    let source: EventSource | undefined;
    let heardAt = Date.now();
    let triedAt = 0;
    let deadline = heardAt + SILENCE_MS;

    function heard(patience = SILENCE_MS) {
      heardAt = Date.now();
      deadline = heardAt + patience;
      setLostSince(undefined);
    }

    function onChange({ data }: MessageEvent<string>) {
      const change = JSON.parse(data) as ChangeEvent;
      const estate = client.getQueryData<EstateView>(estateQuery.queryKey);
      const next = estate && applyChange(estate, change);
      heard();
      if (!next) return refresh("everything");
      if (next === estate) return;
      client.setQueryData(estateQuery.queryKey, next);
      const changed = [...change.units.map(({ id }) => id), ...change.removedUnits];
      refresh(changed, patchedAt === change.version ? unit : undefined);
    }

    function onUnit({ data }: MessageEvent<string>) {
      const event = JSON.parse(data) as UnitEvent;
      patchedAt = event.version;
      follower.apply(event);
    }

    function onBeat({ data }: MessageEvent<string>) {
      const measured = (JSON.parse(data) as BeatEvent).now - Date.now();
      setSkew((known) => (Math.abs(measured - known) > 2_000 ? measured : known));
      heard();
    }

    function disconnect() {
      source?.close();
      source = undefined;
    }

    function connect() {
      disconnect();
      triedAt = Date.now();
      source = new EventSource(apiAddress("events", { root, unit, compact: "true" }));
      source.addEventListener("change", onChange);
      source.addEventListener("unit", onUnit);
      source.addEventListener("beat", onBeat);
      source.addEventListener("error", () => {
        // A stream cannot tell why it was refused. A fetch can, and leads to the sign-in form if that is the reason.
        if (source?.readyState === EventSource.CLOSED) void client.prefetchQuery({ ...estateQuery, staleTime: 0 });
        deadline = Math.min(deadline, Date.now() + GRACE_MS);
        disconnect();
      });
    }

    // A browser allows a host six connections, so tabs in the background give up their stream and poll.
    function poll() {
      disconnect();
      triedAt = Date.now();
      deadline = Infinity;
      client.fetchQuery({ ...estateQuery, staleTime: 0, retry: false }).then(
        () => heard(document.hidden ? Infinity : SILENCE_MS),
        () => setLostSince(heardAt),
      );
    }

    function watch() {
      const now = Date.now();
      if (document.hidden) return now - triedAt > HIDDEN_POLL_MS ? poll() : undefined;
      if (now > deadline) setLostSince(heardAt);
      if (source ? now > deadline && now - triedAt > SILENCE_MS : now - triedAt >= RETRY_MS) connect();
    }

    function onVisibilityChange() {
      if (document.hidden) return;
      deadline = Date.now() + GRACE_MS;
      refresh("everything");
      connect();
    }

    if (!document.hidden) connect();
    const timer = setInterval(watch, 1_000);
    document.addEventListener("visibilitychange", onVisibilityChange);
    return () => {
      clearInterval(timer);
      follower.stop();
      document.removeEventListener("visibilitychange", onVisibilityChange);
      disconnect();
    };
  }, [client, refresh, root, unit, enabled]);

  return { lostSince, skew };
}
