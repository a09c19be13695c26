import { refKey } from "@/lib/model/ref";
import { foreseenHangs } from "./shared/foreseen-hangs";
import { hungDeletionsOf, hungLeftovers } from "./shared/hung-deletions";
import type { Diagnostic, Rule } from "./shared/rule";

export const stuckDeletion: Rule = {
  id: "stuck-deletion",
  traits: {
    title: "A finalizer can outlive whatever clears it, or a deletion has hung.",
    harm: { comesOf: "deletion", error: "hangs", warning: "can hang" },
    lacks: "clearing",
    fixes: ["setting"],
  },
  status: "deletion stuck",
  judgeUnit: hungDeletionsOf,
  judgeClusters: hungLeftovers,
  judgeChange: foreseenHangs,
  // A Namespace or a CRD that a unit still lists is told as that unit's.
  silences(own) {
    const namedBy = ({ finding }: Diagnostic) => [
      ...finding.subjects,
      ...(finding.evidence ?? []).map(({ ref }) => ref),
    ];
    const told = new Set(
      own
        .filter(({ draft }) => draft.unit)
        .flatMap(namedBy)
        .map(refKey),
    );
    return ({ rule, draft, finding }) =>
      rule === stuckDeletion && !draft.unit && finding.subjects.every((ref) => told.has(refKey(ref)));
  },
  story: { precedence: 40 },
};
