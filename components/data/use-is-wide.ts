import { useCallback, useSyncExternalStore } from "react";

/** Whether the window is at least this many rem wide. */
export function useIsWide(rem: number): boolean {
  const query = `(width >= ${rem}rem)`;
  const subscribe = useCallback(
    (notify: () => void) => {
      const media = matchMedia(query);
      media.addEventListener("change", notify);
      return () => media.removeEventListener("change", notify);
    },
    [query],
  );
  return useSyncExternalStore(
    subscribe,
    () => matchMedia(query).matches,
    () => true,
  );
}
