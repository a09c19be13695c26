/** A cookie, so that the server sends the page in the right colours and nothing flashes. */
export const THEME_COOKIE = "wavegate-theme";

/** Switching back to what the system prefers forgets the choice, so the page follows the system again. */
export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  if (next === system) delete dataset.theme;
  else dataset.theme = next;
  document.cookie = `${THEME_COOKIE}=${next}; path=/; samesite=lax; max-age=${next === system ? 0 : 31_536_000}`;
}
