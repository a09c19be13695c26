import type { FixKind } from "@/lib/model/fix";

/** The changes that put a provider first, or make its gate hold, without moving anything to another wave. */
export const GATE_FIXES: FixKind[] = ["wait", "depends-on", "health-check", "wait-job", "crd-application", "split"];

/** A race can also be left to heal itself. */
export const RACE_FIXES: FixKind[] = ["wave", ...GATE_FIXES, "endless-retries"];
