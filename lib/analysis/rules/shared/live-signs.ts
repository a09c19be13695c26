import type { DeclaredOrder } from "@/lib/analysis/order/declared-order";
import type { Tracker } from "@/lib/analysis/status/cells";
import { say, type Message } from "@/lib/model/message";
import type { Resource, Unit } from "@/lib/model/unit";
import { isResource } from "./finding-draft";
import type { Rule } from "./rule";
import { earlyShortfalls } from "./running-ahead";

/** A fault that was found in the structure, to be looked for on the cluster. */
interface Suspicion {
  unit: Unit;
  provider: Resource;
  subjects: Resource[];
  order?: DeclaredOrder;
}

/** What the cluster shows of a fault, as a sentence. */
export type Witness = (suspicion: Suspicion, tracker: Tracker) => Message | undefined;

/** Confirms faults that fail no apply: a note becomes a warning if the witness for its reason sees a sign. */
export function confirmByWitness(byReason: Partial<Record<string, Witness>>): Rule["confirmLive"] {
  return ({ finding, draft: { culprit: provider, order, subjects } }, unit, tracker) => {
    const witness = byReason[finding.reason ?? ""];
    const sign = provider && witness?.({ unit, provider, order, subjects: subjects.filter(isResource) }, tracker);
    // A wave that fails for want of this provider is reported as an early wave instead.
    if (!sign || earlyShortfalls(unit, tracker).some(({ offer }) => offer.resource === provider)) return undefined;
    return { severity: "warning", detail: say`${sign} ${finding.detail ?? ""}` };
  };
}
