import { useEffect, useState } from "react";
import type { ErrorView } from "@/lib/view/views";
import type { WallboardView } from "@/lib/features/wallboard/views";

const PAUSE_MS = 2_000;
/** A server that hangs is given up on, so that the next try can find the one that replaced it. */
const PATIENCE_MS = 5_000;
/** A restart that is over this soon is not worth an alarm. */
const STALE_AFTER_MS = 8_000;
const UNREACHABLE = "Wavegate cannot be reached.";

export interface Board {
  /** The last one that came. */
  view?: WallboardView;
  /** The server's clock minus the browser's. */
  skew: number;
  /** Why nothing has come for too long. */
  lost?: string;
}

class Refused extends Error {}

async function fetchView(): Promise<WallboardView> {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE_MS);
  try {
    const response = await fetch(`/api/v1/wallboard${location.search}`, { signal: request.signal, cache: "no-store" });
    if (response.status === 401) throw new Refused("This screen is no longer signed in.");
    if (response.status >= 500) throw new Error(response.statusText);
    if (!response.ok) throw new Refused(((await response.json()) as ErrorView).error);
    return (await response.json()) as WallboardView;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Asks again and again, whatever happens. Each answer is whole, so there is no state to lose in a restart and none
 * that grows, and it passes proxies that would cut a stream.
 */
export function useBoard(): Board {
  const [board, setBoard] = useState<Board>({ skew: 0 });

  useEffect(() => {
    let build: string | undefined;
    let trouble = UNREACHABLE;
    let isStopped = false;
    let next: ReturnType<typeof setTimeout> | undefined;
    const watch = () => setTimeout(() => setBoard((last) => ({ ...last, lost: trouble })), STALE_AFTER_MS);
    let watchdog = watch();

    function show(view: WallboardView) {
      build ??= view.build;
      // The page's code belongs to one build. The server has just answered, so the reload will find it.
      if (view.build !== build) return location.reload();
      trouble = UNREACHABLE;
      clearTimeout(watchdog);
      watchdog = watch();
      const skew = view.now - Date.now();
      setBoard((last) => ({ view, skew: Math.abs(skew - last.skew) > PAUSE_MS ? skew : last.skew }));
    }

    async function poll() {
      const answer = await fetchView().catch((error: unknown) =>
        error instanceof Refused ? error.message : UNREACHABLE,
      );
      if (isStopped) return;
      if (typeof answer === "string") {
        trouble = answer;
        setBoard((last) => (last.lost ? { ...last, lost: answer } : last));
      } else show(answer);
      next = setTimeout(() => void poll(), PAUSE_MS);
    }

    void poll();
    return () => {
      isStopped = true;
      clearTimeout(next);
      clearTimeout(watchdog);
    };
  }, []);

  return board;
}
