import type { DeclaredOrder } from "@/lib/analysis/order/declared-order";
import { writtenRef } from "@/lib/analysis/wording/written-ref";
import { uniqueBy } from "@/lib/base/collections";
import { shortHash } from "@/lib/base/short-hash";
import type { OrderProblem } from "@/lib/model/order-problem";
import type { Finding } from "@/lib/model/finding";
import type { SettingChange } from "@/lib/model/fix";
import { refKey, type Ref } from "@/lib/model/ref";
import type { RuleName } from "@/lib/model/rule-traits";
import type { Resource, Unit } from "@/lib/model/unit";

/** A finding as a rule makes it, with units and resources in place of their refs. */
export interface FindingDraft extends Omit<Finding, "id" | "rule" | "subjects" | "unit" | "causeUnit" | "causeSource"> {
  /** Set only by a finding that must keep the id of an earlier one. */
  id?: string;
  unit?: Unit;
  subjects: readonly (Resource | Ref)[];
  /** The node that stands for the cause. */
  culprit?: Resource;
  /** The rest of the cause's install that is at fault: findings about those belong to the same story. */
  alsoAtFault?: readonly Ref[];
  /** The declared order that fails. */
  order?: DeclaredOrder;
  /** The needs behind a finding about order, which fixes and rehearsals start from. */
  problems?: () => OrderProblem[];
  /** The settings that may cure it, which fixes try. */
  settings?: SettingChange[];
  /** Other units whose status shows this finding. */
  alsoAbout?: readonly Unit[];
  /** Other units that the fault holds up. */
  heldUnits?: readonly Unit[];
  /** Goes into the id, to set it apart among the rule's findings on one unit. Default: the cause, else a subject. */
  identity?: string;
}

export const isResource = (subject: Resource | Ref): subject is Resource => "ref" in subject;

export function findingId(rule: string, unit: Unit | undefined, identity: string, reason = ""): string {
  return `${rule}-${shortHash([unit?.id, identity, reason].join("\n"))}`;
}

function circumstanceOf({ when, reason = "" }: FindingDraft): string {
  // The reason of a live finding can change while it is still the same incident.
  if (when === "now") return "";
  // A baseline that accepts a fault of a rebuild must not hide the merge that runs into it.
  return when === "rebuild" ? reason : `${when} ${reason}`;
}

/** Completes a draft with its id, its refs and its source lines. */
export function findingOf(rule: RuleName, draft: FindingDraft): Finding {
  const { when, severity, reason, message, detail, cause, unit, culprit } = draft;
  const refs = draft.subjects.map((subject) => (isResource(subject) ? writtenRef(subject) : subject));
  const mayRepeat = draft.subjects.some((subject) => !isResource(subject) || subject.hook || subject.inferred);
  const subjects = mayRepeat ? uniqueBy(refs, refKey) : refs;
  const named = cause ?? subjects[0];
  const identity = draft.identity ?? (named ? refKey(named) : "");
  const first = draft.subjects.find(isResource);
  return {
    id: draft.id ?? findingId(rule, unit, identity, circumstanceOf(draft)),
    rule,
    when,
    severity,
    reason,
    message,
    detail,
    cause,
    subjects,
    unit: unit?.ref,
    causeUnit: culprit?.unit.ref,
    source: draft.source ?? first?.source ?? unit?.source,
    causeSource: culprit && (cause === culprit.unit.ref ? culprit.unit.source : culprit.source),
    since: draft.since,
    uncertain: draft.uncertain || undefined,
    isFinal: draft.isFinal || undefined,
    path: draft.path,
    evidence: draft.evidence,
    remedy: draft.remedy,
    advice: draft.advice,
    mayBeSupplied: draft.mayBeSupplied,
  };
}
