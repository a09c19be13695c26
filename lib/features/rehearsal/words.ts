/** "45 s", "5 min 10 s", "2 h 5 min". Unlike an age, a threshold must not be rounded to whole minutes. */
export function spanText(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const parts = [
    [Math.floor(seconds / 3600), "h"],
    [Math.floor(seconds / 60) % 60, "min"],
    [seconds % 60, "s"],
  ].filter(([count]) => count !== 0);
  return parts.map((part) => part.join(" ")).join(" ") || "0 s";
}

export function whatIfText({ name, ms }: { name: string; ms?: number }): string {
  return `${name} ${ms === undefined ? "never comes up" : `takes ${spanText(ms)}`}`;
}

export const SUBJECT_TITLES = {
  rebuild: "Rebuild from nothing",
  change: "Change of a converged cluster",
  teardown: "Teardown",
};
