import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, use, useEffect, useMemo, useRef, type ReactNode } from "react";
import type { EstateView } from "@/lib/view/views";
import { ClockContext } from "./clock";
import { freshnessOf, type Freshness } from "./freshness";
import { apiQuery } from "./queries";
import { useAddress } from "./use-address";
import { useEventStream } from "./use-event-stream";

interface LiveEstate {
  /** The estate and its freshness are absent until the first answer. */
  estate?: EstateView;
  freshness?: Freshness;
  error?: Error;
}

const EstateContext = createContext<LiveEstate>({});

/** The code of a page belongs to one build of the server. */
function useReloadOnUpgrade(build: string | undefined) {
  const first = useRef(build);
  useEffect(() => {
    first.current ??= build;
    if (build !== undefined && build !== first.current) location.reload();
  }, [build]);
}

/** Holds the estate for the root and the moment in the URL, and the page's one event stream. */
export function LiveEstateProvider({ children }: { children: ReactNode }) {
  const { root, at, unit } = useAddress().parameters;
  // A change keeps the units that it leaves alone. Sharing by index would copy them all whenever one moves.
  const present = useQuery({ ...apiQuery<EstateView>("estate", { root }), structuralSharing: false });
  const past = useQuery({
    ...apiQuery<EstateView>("estate", { root, at }),
    enabled: Boolean(at),
    placeholderData: keepPreviousData,
  });
  const { lostSince, skew } = useEventStream(root, unit, present.data !== undefined);
  useReloadOnUpgrade(present.data?.server.build);

  const shown = at ? past : present;
  const estate = shown.data ?? (shown.isPending ? present.data : undefined);
  const error = shown.error ?? undefined;
  const value = useMemo(
    () => ({ estate, error, freshness: estate && freshnessOf(estate, lostSince && lostSince + skew) }),
    [estate, error, lostSince, skew],
  );
  const recorded = estate?.clusters.some((cluster) => cluster.connection?.state === "recorded");
  const stoppedAt = at || recorded ? estate?.now : undefined;
  const clock = useMemo(() => ({ skew, stoppedAt }), [skew, stoppedAt]);
  return (
    <EstateContext value={value}>
      <ClockContext value={clock}>{children}</ClockContext>
    </EstateContext>
  );
}

export function useLiveEstate(): LiveEstate {
  return use(EstateContext);
}

/** The estate, for the pages inside the shell, which draws them only once the estate is there. */
export function useEstate(): EstateView {
  const { estate } = use(EstateContext);
  if (!estate) throw new Error("The estate has not been read yet.");
  return estate;
}
