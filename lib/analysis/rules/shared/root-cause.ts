import type { Evidence } from "@/lib/model/health";
import type { Ref } from "@/lib/model/ref";

/** The deepest object in a chain that is not ready. */
export function rootCauseOf(evidence: readonly Evidence[] = []): Ref | undefined {
  return evidence.findLast(({ state }) => state !== "ready" && state !== "unknown")?.ref;
}
