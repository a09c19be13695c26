import { durationText } from "@/lib/model/message";
import { timeText } from "@/lib/model/names";
import type { Period } from "./model";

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

/** Tells the time of day, or the time since a chart's origin. */
export type Clock = "utc" | "elapsed";

/** A time on a chart's clock: "14:03:20", with the day if the chart spans more than one, or "4:29". */
export function clockText({ clock, origin, from, to }: Period & { clock: Clock; origin: number }, at: number): string {
  if (clock === "elapsed") return offsetText(at - origin);
  const [day = "", time = ""] = timeText(at).split(" ");
  return to - from > 24 * HOUR ? `${day.slice("2000-".length)} ${time.slice(0, "00:00".length)}` : time;
}
