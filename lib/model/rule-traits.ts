import table from "./rule-traits.json";

/** A kind of patch that `wavegate fix` can try. */
export type FixKind = "skip-dry-run" | "move-wave" | "add-gate" | "retry";

/** What the code outside the analysis may know of a rule. It is plain data, so that the browser can have it. */
export interface RuleTraits {
  /** One sentence, for reports that list their rules. */
  title: string;
  /** What the cards of the cause and of the subjects say in a plan, in three or four words. */
  cardWords?: { cause: string; subject: string };
  /** What cures all the findings of one story. Default: "the same change". */
  sharedCure?: string;
  /** The kinds of patch worth trying. */
  fixes?: FixKind[];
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
  /** What is not there at all: the API of the subjects, the unit that is the cause, or a source's manifests. */
  lacks?: "api" | "unit" | "manifests";
  /** The finding is about a race that the live cluster has lost. */
  isLostRace?: boolean;
  /** Unless the finding is a note, its subjects are running ahead of its cause now. */
  runsAhead?: boolean;
}

export type RuleName = keyof typeof table;

/** `npm run rules` copies this table from the rules in lib/analysis/rules, and a test keeps it current. */
export const RULE_TRAITS = table as Record<RuleName, RuleTraits>;

export const RULE_NAMES = Object.keys(table) as RuleName[];
