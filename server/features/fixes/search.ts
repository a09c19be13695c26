import type { Candidate } from "@/lib/controllers/fixes/candidate";
import type { Trial } from "@/lib/features/fixes/blame";
import { findingsById, type OpenFinding } from "@/lib/features/fixes/compare";
import { propose } from "@/lib/features/fixes/propose";
import { failureOf } from "@/lib/features/fixes/reasons";
import { stepOf, type Step } from "@/lib/features/fixes/step";
import type { FixTarget } from "@/lib/features/fixes/targets";
import type { EditedTree } from "@/lib/kube/editing/edited-tree";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import { plainText } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";
import { traitsOf, type RuleTraits } from "@/lib/model/rule-traits";
import type { TrialOutcome, AnalysedTree } from "./checker";

export interface Attempt {
  tree: EditedTree;
  applied: Step[];
  open: OpenFinding[];
}

/** The first change that could not be made as a patch, and the steps that had led to it. */
export interface BlockedChange {
  steps: Candidate[];
  obstacle: string;
}

/** A search in progress. It hands out each trial and is given the outcome, so that many searches can share their analyses. */
export type Searching<Result> = Generator<Trial, Result, TrialOutcome>;

const MOST_TRIALS = 24;
const MOST_STEPS = 6;

export const faultsOf = ({ open }: { open: OpenFinding[] }) =>
  open.filter(({ finding }) => finding.severity !== "note").length;
const isFallback = ({ kind }: Candidate) => kind === "endless-retries";
const isUnorderedRace = ({ order }: RuleTraits) => order?.outcome === "race" && !order.isDeclared;
const bestFirst = (a: Attempt, b: Attempt) =>
  faultsOf(a) - faultsOf(b) || a.open.length - b.open.length || a.applied.length - b.applied.length;

/** Equal for two attempts when the edit between them achieved nothing. */
function progressOf({ open }: Attempt): string {
  return JSON.stringify(
    open.map(({ finding, report }) => {
      const { consumer, provider, weakLink } = report.problems(finding.id)[0] ?? {};
      const parts = [consumer, provider, weakLink].map(
        (each) => each && [refKey(each.ref), each.check.proves, each.check.label],
      );
      return [finding.id, finding.severity, finding.subjects.length, parts];
    }),
  );
}

/**
 * Looks for the fewest changes that remove one finding. A change often uncovers the next fault, as a skipped dry run
 * does a leaky gate, so it goes on with whatever is still open.
 */
export class Search {
  blocked: BlockedChange | undefined;
  /** The first change that was tried and did not help, as a sentence. */
  refused: string | undefined;

  readonly #origin: Attempt;
  readonly #attempts: Attempt[] = [];
  readonly #tried = new Set<string>();
  #trials = 0;

  constructor(
    readonly target: FixTarget,
    { tree, analyses }: AnalysedTree,
  ) {
    this.#origin = { tree, applied: [], open: findingsById(analyses).get(target.finding.id)?.slice(0, 1) ?? [] };
  }

  /** Ends with an attempt that leaves nothing open; else with one that leaves only notes; else with none. */
  *run(): Searching<Attempt | undefined> {
    const whole = yield* this.#explore(this.#origin, false);
    if (whole || faultsOf(this.#origin) === 0) return whole;
    const softened = () => this.#attempts.filter((attempt) => faultsOf(attempt) === 0).sort(bestFirst)[0];
    if (softened()) return softened();
    this.#trials = 0;
    for (const from of [this.#origin, ...this.#attempts.toSorted(bestFirst).slice(0, 2)]) {
      // Retries leave a leaking gate a warning, so that trial would be wasted.
      const mayHeal = from.open.every(
        ({ finding }) => finding.severity === "note" || isUnorderedRace(traitsOf(finding)),
      );
      if (mayHeal && !softened()) yield* this.#explore(from, true);
    }
    return softened();
  }

  /** The change that lets a race heal itself, even where the finding would stay. */
  fallback(): Candidate | undefined {
    return this.#origin.open
      .filter(({ finding }) => finding.severity !== "note")
      .flatMap(({ finding, report, estate }) => propose(finding, report, estate))
      .find(isFallback);
  }

  *#explore(from: Attempt, fallback: boolean): Searching<Attempt | undefined> {
    if (from.applied.length >= MOST_STEPS) return undefined;
    const next: Attempt[] = [];
    for (const step of this.#stepsFrom(from, fallback)) {
      const attempt = yield* this.#try([...from.applied, step]);
      if (attempt?.open.length === 0) return attempt;
      if (attempt && progressOf(attempt) !== progressOf(from)) next.push(attempt);
    }
    this.#attempts.push(...next);
    for (const attempt of next.sort(bestFirst)) {
      const whole = yield* this.#explore(attempt, fallback);
      if (whole) return whole;
    }
    return undefined;
  }

  /** The next steps to try: those for the worst open finding that has any candidates. */
  *#stepsFrom({ open, applied, tree }: Attempt, fallback: boolean): Generator<Step> {
    const earlier = applied.map(({ candidate }) => candidate);
    const done = new Set(earlier.map(({ title }) => plainText(title)));
    for (const { finding, report, estate } of open) {
      const candidates = propose(finding, report, estate).filter(
        (each) => isFallback(each) === fallback && !done.has(plainText(each.title)),
      );
      for (const candidate of candidates) {
        try {
          const step = stepOf(candidate, tree);
          if (step) yield step;
        } catch (error) {
          if (!(error instanceof Unpatchable)) throw error;
          this.blocked ??= { steps: [...earlier, candidate], obstacle: error.message };
        }
      }
      if (candidates.length > 0) return;
    }
  }

  *#try(steps: Step[]): Searching<Attempt | undefined> {
    // The same edits in another order make the same tree.
    const edits = String(steps.map(({ key }) => key).sort());
    if (this.#tried.has(edits) || this.#trials++ >= MOST_TRIALS) return undefined;
    this.#tried.add(edits);
    const { state, open, harm } = yield { target: this.target, steps };
    const [first] = steps;
    if (first && (harm !== undefined || open.length > 0))
      this.refused ??= `Wavegate tried "${plainText(first.candidate.title).replace(/\.$/, "")}", which would ${harm ?? failureOf(this.target.finding, open)}.`;
    return harm === undefined ? { tree: state.tree, applied: steps, open } : undefined;
  }
}
