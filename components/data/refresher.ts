import type { Query, QueryClient } from "@tanstack/react-query";
import type { Parameters } from "./use-address";

/** The ids of the units that changed. */
type Outdated = ReadonlySet<string> | "everything";

const UNIT_ROUTES = ["unit", "manifest"];
const SELF_POLLING = ["timeline", "syncs", "leaks", "review", "review/unit"];
/** However fast the cluster changes, the routes about the whole estate are fetched no more often than this. */
const ESTATE_PAUSE_MS = 400;

/**
 * Fetches again what a change has outdated, one round at a time, and rests as long as a round took. Cancelling a slow
 * fetch on every change would starve it, and joining one that began before the change would miss that change.
 */
function createLane(
  client: QueryClient,
  leastPauseMs: number,
  isOutdated: (route: string, parameters: Parameters, units: Outdated) => boolean,
) {
  let pending: Outdated | undefined;
  let running = false;

  async function run() {
    running = true;
    while (pending) {
      const [units, startedAt] = [pending, performance.now()];
      pending = undefined;
      const predicate = ({ queryKey }: Query) => {
        const [route, parameters = {}] = queryKey as [string, Parameters | undefined];
        return !parameters.at && isOutdated(route, parameters, units);
      };
      await client.refetchQueries({ predicate, fetchStatus: "fetching" }, { cancelRefetch: false });
      await client.invalidateQueries({ predicate });
      const pauseMs = Math.max(leastPauseMs, performance.now() - startedAt);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    running = false;
  }

  return (units: string[] | "everything") => {
    pending =
      units === "everything" || pending === "everything" ? "everything" : new Set([...(pending ?? []), ...units]);
    if (!running) void run();
  };
}

/** The unit on the screen does not wait for a slow answer about the whole estate. */
export function createRefresher(client: QueryClient) {
  const unitLane = (name: string, parameter: string) =>
    createLane(
      client,
      0,
      (route, parameters, units) =>
        route === name && (units === "everything" || units.has(parameters[parameter] ?? "")),
    );
  const refreshDetails = unitLane("unit", "id");
  const refreshManifests = unitLane("manifest", "unit");
  const refreshOthers = createLane(client, ESTATE_PAUSE_MS, (route, _, units) =>
    route === "estate" ? units === "everything" : !UNIT_ROUTES.includes(route) && !SELF_POLLING.includes(route),
  );
  /** `patched` is the unit whose detail the stream has brought up to date. */
  return (units: string[] | "everything", patched?: string) => {
    refreshDetails(units === "everything" ? units : units.filter((unit) => unit !== patched));
    refreshManifests(units);
    refreshOthers(units);
  };
}
