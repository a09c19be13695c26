import { durationText } from "@/lib/model/message";

const HOUR = 3_600_000;
const twoDigits = (count: number) => String(count).padStart(2, "0");

/** "48 s", "3 min 59 s": exact enough to compare two waves by. */
export function lengthText(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 120 || ms >= 48 * HOUR) return durationText(ms);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 120) return `${durationText(ms)}${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
  return `${minutes} min${minutes < 10 && seconds % 60 ? ` ${seconds % 60} s` : ""}`;
}

/** As on a stopwatch: "4:29", "1:02:00". */
export function offsetText(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  return `${head}:${twoDigits(seconds % 60)}`;
}
