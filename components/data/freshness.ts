import type { EstateView } from "@/lib/view/views";
import { markOf, type Mark } from "@/lib/view/marks";
import { nameClusters } from "@/lib/view/words";
import { HOME_CLUSTER } from "@/lib/model/ref";

export interface Freshness {
  mark: Mark;
  /** What is on the screen may no longer be true. */
  stale: boolean;
  /** A banner shows this text. */
  warning?: string;
  /** When the data went stale, by the server's clock. */
  since?: number;
}

/** How far the screen can be trusted. `serverLostSince` is by the server's clock. */
export function freshnessOf(estate: EstateView, serverLostSince: number | undefined): Freshness {
  if (serverLostSince !== undefined) {
    const warning = "The connection to Wavegate is lost. This is the last state that was seen. Reconnecting…";
    return { mark: markOf("bad", "disconnected", "cross"), stale: true, warning, since: serverLostSince };
  }
  const connected = estate.clusters.filter((cluster) => cluster.connection);
  const lost = connected.filter((cluster) => cluster.connection?.state === "lost");
  const [first] = lost;
  if (first) {
    const stale = lost.length === connected.length || lost.some((cluster) => cluster.id === HOME_CLUSTER);
    const cause = first.connection?.error ? ` ${first.connection.error}` : "";
    return {
      mark: stale ? markOf("bad", "stale", "cross") : markOf("warn", "partly stale"),
      stale,
      warning: `${nameClusters(lost)} cannot be reached, so what is shown of ${lost.length > 1 ? "them" : "it"} is old.${cause}`,
      since: first.connection?.since,
    };
  }
  const states = connected.map((cluster) => cluster.connection?.state);
  if (states.includes("connecting")) return { mark: markOf("unknown", "connecting", "half"), stale: false };
  if (estate.loading.length > 0) return { mark: markOf("busy", "reading"), stale: false };
  if (!estate.live) return { mark: markOf("idle", "Git only"), stale: false };
  if (!states.includes("live")) return { mark: markOf("idle", "snapshot"), stale: false };
  const lagging = connected.some((cluster) => cluster.gaps.some((gap) => gap.coverage.state === "stale"));
  if (lagging) return { mark: markOf("warn", "partly stale"), stale: false };
  return {
    mark: markOf("ok", "live", "dot"),
    stale: false,
  };
}
