import type { HistoryOptions } from "@/server/engine/options";
import type { Bounds } from "./prune";

export const DEFAULT_HISTORY_DAYS = 14;
export const DEFAULT_HISTORY_MB = 256;

export function boundsOf({
  historyDays = DEFAULT_HISTORY_DAYS,
  historyMb = DEFAULT_HISTORY_MB,
}: HistoryOptions): Bounds {
  return { maxAgeMs: historyDays * 86_400_000, maxBytes: historyMb * 2 ** 20 };
}
