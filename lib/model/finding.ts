import type { BootstrapSupply } from "./bootstrap";
import type { Evidence, Remedy } from "./health";
import type { Message } from "./message";
import type { Ref, Source } from "./ref";
import type { RuleName } from "./rule-traits";

export type Severity = "error" | "warning" | "note";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

/** The question that a finding answers: about the live cluster, a fresh one, a merge, or deleting the roots. */
export type When = "now" | "rebuild" | "change" | "teardown";

export interface Finding<Text = Message> {
  /** The id stays the same across runs, and when lines move. */
  id: string;
  rule: RuleName;
  /** Only `now` counts for the wallboard, alerts and the live headline. */
  when: When;
  severity: Severity;
  reason?: string;
  /** One sentence. It holds no ages, which go stale: `since` has the time. */
  message: Text;
  /** Why, and what it costs. */
  detail?: Text;
  /** The provider or operator at fault, as the user wrote it. */
  cause?: Ref;
  subjects: Ref[];
  /** The unit of the subjects. */
  unit?: Ref;
  /** The unit of the cause. */
  causeUnit?: Ref;
  source?: Source;
  causeSource?: Source;
  since?: number;
  /** The finding rests on a guess or on timestamps alone. */
  uncertain?: boolean;
  /** Neither time nor a retry ends it. */
  isFinal?: boolean;
  /** The cycle or the path that explains it, a step to a line. */
  path?: Text[];
  evidence?: Evidence<Text>[];
  /** What to do now. */
  remedy?: Remedy<Text>;
  /** What to change in Git. */
  advice?: Text;
  /** What a bootstrap step may supply. Declaring it in `wavegate.yaml` settles the finding. */
  mayBeSupplied?: BootstrapSupply;
}

/** The findings that share a cause, told once. */
export interface Story<Text = Message> {
  id: string;
  when: When;
  severity: Severity;
  /** The rule of the leading finding. */
  rule: RuleName;
  title: Text;
  detail?: Text;
  cause?: Ref;
  /** Where to look: a unit id, and the id of a node in its detail. */
  unit?: string;
  node?: string;
  /** Finding ids, the leading one first. */
  findings: string[];
  since?: number;
  evidence: Evidence<Text>[];
  remedy?: Remedy<Text>;
  advice?: Text;
  /** Unit ids, and the number of resources in them that wait for the cause or were refused. */
  heldUp: { units: string[]; resources: number };
}
