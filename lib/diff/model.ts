import type { Finding } from "@/lib/model/finding";
import type { Ref } from "@/lib/model/ref";
import type { Gate } from "@/lib/model/report";
import type { View } from "@/lib/view/view";

/** What a comparison reads of one revision. */
export type Comparable = Pick<View, "findings" | "units" | "plan">;

export interface Place {
  unit: Ref;
  unitId: string;
  phase: string;
  wave: number;
}

/** A resource that was added has only `after`, and one that was removed only `before`. */
export interface ResourceChange {
  ref: Ref;
  before?: Place;
  after?: Place;
}

/** The gate after the wave at `place`. A side is absent where that revision has no such gate. */
export interface GateChange {
  place: Place;
  label: string;
  before?: Gate<string>;
  after?: Gate<string>;
}

export interface ReportDiff {
  units: { added: Ref[]; removed: Ref[] };
  /** `moved` changed its wave, phase or unit. */
  resources: { moved: ResourceChange[]; added: ResourceChange[]; removed: ResourceChange[] };
  gates: GateChange[];
  findings: {
    new: Finding<string>[];
    fixed: Finding<string>[];
    /** At another severity, or eased to a milder rule. */
    changed: { before: Finding<string>; after: Finding<string> }[];
    unchanged: number;
  };
}
