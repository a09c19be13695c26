import { keepPreviousData, useQuery, type QueryKey } from "@tanstack/react-query";
import type { ErrorView, UnitView } from "@/lib/view/views";
import { useAddress, withParameters, type Parameters } from "./use-address";

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function apiAddress(route: string, parameters: Parameters): string {
  return withParameters(`/api/v1/${route}`, parameters);
}

export function apiQuery<Body>(route: string, parameters: Parameters) {
  return {
    queryKey: [route, parameters] as QueryKey,
    async queryFn({ signal }: { signal: AbortSignal }): Promise<Body> {
      const response = await fetch(apiAddress(route, parameters), { signal }).catch((cause: unknown) => {
        throw new Error("The server does not answer.", { cause });
      });
      if (response.ok) return (await response.json()) as Body;
      // The server answers a page request with its sign-in form.
      if (response.status === 401) location.reload();
      const body = (await response.json().catch(() => undefined)) as ErrorView | undefined;
      throw new ApiError(body?.error ?? `The server answered ${response.status}.`, response.status);
    },
  };
}

/** A route of the API, for the root and the moment in the URL. The event stream keeps it fresh. */
export function useApi<Body>(route: string, parameters: Parameters = {}, { enabled = true, keep = false } = {}) {
  const { root, at } = useAddress().parameters;
  const query = apiQuery<Body>(route, { root, at, ...parameters });
  return useQuery({ ...query, enabled, placeholderData: keep ? keepPreviousData : undefined });
}

export function useUnit(id: string | undefined) {
  const { root, at } = useAddress().parameters;
  return useQuery({
    ...apiQuery<UnitView>("unit", { root, at, id }),
    enabled: id !== undefined,
    // Comparing 14,000 nodes with their last version costs more than laying them out again.
    structuralSharing: false,
    // While the moment changes, the picture stays up.
    placeholderData: (previous) => (previous?.unit.id === id ? previous : undefined),
  });
}
