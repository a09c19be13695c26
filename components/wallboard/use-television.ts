import { useEffect } from "react";

/** Keeps the screen awake, and takes the theme from the URL, since there is no button for it. */
export function useTelevision(): void {
  useEffect(() => {
    const theme = new URLSearchParams(location.search).get("theme");
    if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;

    // A browser offers the lock over HTTPS only, may refuse it, and drops it whenever the page is hidden.
    const stayAwake = () => void ("wakeLock" in navigator && navigator.wakeLock.request().catch(() => undefined));
    stayAwake();
    document.addEventListener("visibilitychange", stayAwake);
    return () => document.removeEventListener("visibilitychange", stayAwake);
  }, []);
}
