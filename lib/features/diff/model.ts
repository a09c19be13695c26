import type { StoriedFinding } from "@/lib/view/views";
import type { Ref } from "@/lib/model/ref";
import type { Gate } from "@/lib/model/report";
import type { View } from "@/lib/view/view";

/** What a comparison reads of one revision. */
export type Comparable = Pick<View, "head" | "findings" | "units" | "plan" | "detail">;

export interface Place {
  unit: Ref;
  unitId: string;
  phase: string;
  wave: number;
  /** What pages call the wave. */
  label?: string;
}

/** A resource that was added has only `after`, and one that was removed only `before`. */
export interface ResourceChange {
  ref: Ref;
  before?: Place;
  after?: Place;
}

/**
 * The gate after the wave at `place`, by its newest number, or after the dependency in it that `label` names. A side
 * is absent where that revision has no such gate.
 */
export interface GateChange {
  place: Place;
  label: string;
  before?: Gate<string>;
  after?: Gate<string>;
}

/** A setting by which a unit waits, such as `dependsOn`. One that is no list has one value on each side. */
export interface OrderSettingChange {
  unit: Ref;
  setting: string;
  isList: boolean;
  removed: string[];
  added: string[];
}

export interface FindingChange {
  before: StoriedFinding;
  after: StoriedFinding;
}

export interface ReportDiff {
  units: { added: Ref[]; removed: Ref[] };
  /** `moved` changed its wave, phase or unit. */
  resources: { moved: ResourceChange[]; added: ResourceChange[]; removed: ResourceChange[] };
  gates: GateChange[];
  findings: {
    new: StoriedFinding[];
    /** Seen to be gone. */
    fixed: StoriedFinding[];
    /** At another severity, under another id, or eased to a milder rule. */
    changed: FindingChange[];
    /** Gone only because its need has a worse finding, or another. If that one is new, it is under `new` too. */
    replaced: FindingChange[];
    /** Findings whose unit, or whose provider's, is now unread or broken, so they may still be there. */
    unseen: StoriedFinding[];
    unchanged: number;
  };
}
