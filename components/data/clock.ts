import { createContext, use, useSyncExternalStore } from "react";

/** The server's clock, which stands still in a snapshot or a replayed moment. */
export const ClockContext = createContext<{ skew: number; stoppedAt?: number }>({ skew: 0 });

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void) {
  listeners.add(listener);
  timer ??= setInterval(() => listeners.forEach((notify) => notify()), 1_000);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}

const wholeSecond = () => Math.floor(Date.now() / 1_000) * 1_000;

/** Redraws its caller every second, so call it in the smallest component that needs it. */
export function useNow(): number {
  const { skew, stoppedAt } = use(ClockContext);
  const now = useSyncExternalStore(subscribe, wholeSecond, () => 0);
  return stoppedAt ?? now + skew;
}
