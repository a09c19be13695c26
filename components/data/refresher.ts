import type { Query, QueryClient } from "@tanstack/react-query";
import type { Parameters } from "./use-address";

/** Routes that are about one unit, and the parameter that names it. */
const UNIT_PARAMETER: Record<string, string> = { unit: "id", manifest: "unit" };
const SELF_POLLING = ["timeline", "syncs", "leaks"];
/** However fast the cluster changes, a page fetches its data no more often than this. */
const PAUSE_MS = 400;

/**
 * Fetches again what a change has outdated, one round at a time. Cancelling a slow fetch on every change would starve
 * it, and joining one that began before the change would miss that change.
 */
export function createRefresher(client: QueryClient) {
  let pending: Set<string> | "everything" | undefined;
  let running = false;

  async function run() {
    running = true;
    while (pending) {
      const units = pending;
      pending = undefined;
      const predicate = ({ queryKey }: Query) => {
        const [route, parameters] = queryKey as [string, Parameters | undefined];
        if (parameters?.at || SELF_POLLING.includes(route)) return false;
        if (units === "everything") return true;
        const name = UNIT_PARAMETER[route];
        return name ? units.has(parameters?.[name] ?? "") : route !== "estate";
      };
      await client.refetchQueries({ predicate, fetchStatus: "fetching" }, { cancelRefetch: false });
      await client.invalidateQueries({ predicate });
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    running = false;
  }

  return (units: string[] | "everything") => {
    pending =
      units === "everything" || pending === "everything" ? "everything" : new Set([...(pending ?? []), ...units]);
    if (!running) void run();
  };
}
