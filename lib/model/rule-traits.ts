import type { FixKind } from "./fix";
import { RULE_TABLE, type RuleName } from "./rule-table";

/** What the code outside the analysis may know of a rule. It is plain data, so that the browser can have it. */
export interface RuleTraits {
  /** One sentence, for reports that list their rules. */
  title: string;
  /** What the cards of the cause and of the subjects say in a plan, in three or four words. */
  cardWords?: { cause: string; subject: string };
  /** What cures all the findings of one story. Default: "the same change". */
  sharedCure?: string;
  /** The kinds of patch worth trying. */
  fixes?: readonly FixKind[];
  /** For a rule about the order of one need in Git. */
  order?: {
    /** Higher is worse. `diff` follows a need from one such rule to another, and says whether it improved. */
    rank: number;
    /** The provider is put first, and only the gate is at fault. */
    isDeclared?: boolean;
    /** On a fresh cluster, the consumer may come too soon (`race`) or can never be applied (`block`). */
    outcome?: "race" | "block";
    /** The subjects may be whole units, which wait for one another in a circle. */
    isCycle?: boolean;
  };
  /**
   * What is not there at all: the API of the subjects, the unit that is the cause, a source's manifests, the
   * admission of the subjects, or the clearing of their finalizer.
   */
  lacks?: "api" | "unit" | "manifests" | "admission" | "clearing";
  /** For a rule about a merge: the step of the plan that does the harm, and its words when certain and when not. */
  harm?: { comesOf: "apply" | "deletion"; error: string; warning: string; isToData?: boolean };
  /** The finding says that a health check is not in force: always, or for the reasons that its controller lists. */
  faultsChecks?: "always" | "by-reason";
  /** The finding is about a race that the live cluster has lost. */
  isLostRace?: boolean;
  /** Unless the finding is a note, its subjects are running ahead of its cause now. */
  runsAhead?: boolean;
}

export type { RuleName };

export const RULE_NAMES = Object.keys(RULE_TABLE) as RuleName[];

export function traitsOf({ rule }: { rule: RuleName }): RuleTraits {
  return RULE_TABLE[rule];
}
