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

/** "0:07", "12:30", "1:02:30". */
export function clockText(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  const padded = (count: number) => String(count % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${padded(minutes)}`}:${padded(seconds)}`;
}

export function whatIfText({ name, ms }: { name: string; ms?: number }): string {
  return `${name} ${ms === undefined ? "never comes up" : `takes ${spanText(ms)}`}`;
}
