import type { FixKind } from "@/lib/model/fix";

/** The changes that put a provider first, or make its gate hold, without moving anything to another wave. */
export const GATE_FIXES: FixKind[] = ["wait", "depends-on", "health-check", "wait-job", "crd-application", "split"];

/** The changes for a race, which, unlike a block, retries can also heal. */
export const RACE_FIXES: FixKind[] = ["wave", ...GATE_FIXES, "endless-retries"];
