import type { Change } from "@/lib/analysis/change/change";
import type { Tracker } from "@/lib/analysis/status/cells";
import type { Structure } from "@/lib/analysis/structure/structure";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import type { Message } from "@/lib/model/message";
import type { UnitState } from "@/lib/model/report";
import type { RuleName, RuleTraits } from "@/lib/model/rule-traits";
import type { Unit, Wave } from "@/lib/model/unit";
import type { FindingDraft } from "./finding-draft";
import type { Install } from "./installs";

/** A finding inside the analysis, where it still leads to its rule and to the units and resources that it names. */
export interface Diagnostic {
  rule: Rule;
  finding: Finding;
  draft: FindingDraft;
}

/** How a finding about a rebuild changes once the live cluster shows its fault. */
export type LiveConfirmation = Pick<Finding, "severity" | "detail" | "uncertain" | "since" | "remedy">;

/** All that Wavegate knows of one kind of fault. A rule applies wherever it has a `judge…` function. */
export interface Rule {
  id: RuleName;
  traits: RuleTraits;
  /** The status of a unit that has this finding, in two to four words. `heldAt` is the wave that its sync stands at. */
  status: string | ((diagnostic: Diagnostic, unit: Unit, heldAt: Wave | undefined) => string);

  /** Runs with or without a cluster, and again only when the structure changes. */
  judgeStructure?(structure: Structure, estate: Estate): FindingDraft[];
  /** Runs like `judgeStructure`, but for each unit, and again only when that unit or its needs change. */
  judgeUnitStructure?(unit: Unit, tracker: Tracker): FindingDraft[];
  /**
   * Judges a change or a teardown. `structure` holds just the needs that it opens. A rule without this is asked about
   * that structure as about a rebuild, and reports what is new.
   */
  judgeChange?(change: Change, structure: Structure): FindingDraft[];
  /** Runs for each unit while a cluster is connected, and again when something that it read changes. */
  judgeUnit?(unit: Unit, tracker: Tracker): FindingDraft[];
  /** Runs like `judgeUnit`, for each operator and GitOps controller, whether or not a unit manages it. */
  judgeInstall?(install: Install, tracker: Tracker): FindingDraft[];
  /** Runs like `judgeUnit`, but once, for what belongs to no unit. */
  judgeClusters?(tracker: Tracker): FindingDraft[];
  /** Promotes a finding about the structure to one about now, with the same id, if the cluster shows its fault. */
  confirmLive?(diagnostic: Diagnostic, unit: Unit, tracker: Tracker): LiveConfirmation | undefined;
  /** Given this rule's live findings, picks the live findings of any rule that would only repeat them. */
  silences?(own: readonly Diagnostic[]): (other: Diagnostic) => boolean;
  /** For a last resort. Given all live errors and warnings, picks this rule's findings that another explains. */
  yieldsTo?(alarms: readonly Diagnostic[]): (own: Diagnostic) => boolean;

  /** The state of a unit that a finding leads, where that is more telling than its severity. */
  unitState?(finding: Finding): UnitState | undefined;
  /** Whether a live finding of another rule tells of the same fault as this rule's finding about a rebuild. */
  isToldBy?(own: Diagnostic, live: Diagnostic): boolean;

  /** What waits because of a live finding: the waves that its sync has not reached, or all that needs its cause. */
  holdsUp?: "later-waves" | "consumers";
  /** What keeps `unit` waiting, if it is stuck and not failing. A waiting sync leads the headline. */
  waitsOn?(diagnostic: Diagnostic, unit: Unit): "sync" | "install" | undefined;
  /** Takes the place of the finding's detail in a unit's headline. */
  headlineDetail?(finding: Finding): Message | undefined;
  story?: StoryRole;
}

/** How a rule's findings join others in a story. */
export interface StoryRole {
  /** Among equally urgent findings, the lowest number leads the story. Default: last. */
  precedence?: number;
  /** Findings about a rebuild with the same key are cured by one change in Git. Default: the cause. */
  cureKey?(diagnostic: Diagnostic): string | undefined;
  /** A live finding also joins the findings whose cause is one of its subjects. */
  joinsBySubjects?: boolean;
  /** Joins live findings that name no object to be joined by. */
  fallbackKey?(diagnostic: Diagnostic): string;
  /** Ends the title of a story in which several units race for one provider: "3 units need X in Y, and …". */
  raceClause?: string;
  /** What this rule's findings add to a story that is led by a fault which holds up its consumers. */
  consequence?(own: readonly [Finding, ...Finding[]]): Message;
}
