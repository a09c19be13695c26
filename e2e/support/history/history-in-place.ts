import { Archive, callsOf } from "@/server/features/history/archive";
import { History } from "@/server/features/history/history";

/** A History whose archive is on the caller's thread, where a test can reach its driver. */
export function historyInPlace(driver, { exhaustive, ...settings }) {
  const call = callsOf(new Archive(driver, settings));
  return new History({ use: async (work) => work({ call }), stop: async () => {} }, exhaustive);
}
