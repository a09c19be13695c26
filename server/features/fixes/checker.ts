import { isDeepStrictEqual } from "node:util";
import { Blame, type Trial } from "@/lib/features/fixes/blame";
import {
  type RootAnalysis,
  findingsById,
  newOrWorseFindings,
  lossesOf,
  type OpenFinding,
  rendersAlike,
  worstOpenFirst,
} from "@/lib/features/fixes/compare";
import type { EditedTree } from "@/lib/kube/editing/edited-tree";
import { groupBy, uniqueBy } from "@/lib/base/collections";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import { describeRef } from "@/lib/model/ref";

/** A tree with some edits, and its analysis under each root. */
export interface AnalysedTree {
  tree: EditedTree;
  analyses: RootAnalysis[];
}

/** What came of one trial. */
export interface TrialOutcome {
  /** The tree that was analysed, which may hold the edits of other trials too. */
  state: AnalysedTree;
  /** The trial's own finding if that is still there, and the findings that its edits caused. Worst first. */
  open: OpenFinding[];
  /** What rules the trial out, whatever the findings, in words that complete "it would …". */
  harm?: string;
}

export type Analyse = (overlay: EditedTree["overlay"]) => Promise<RootAnalysis[]>;

/** An analysis of a large estate takes much memory. */
const ANALYSES_KEPT = 3;
/** One edit may bring a finding for every unit, and a search looks only at the worst. */
const MOST_BROUGHT = 50;
const MOST_HALVINGS = 4;

export function halves<Item>(items: Item[]): Item[][] {
  // Neighbours are the likeliest to get in each other's way.
  return [0, 1].map((parity) => items.filter((_, index) => index % 2 === parity)).filter((half) => half.length > 0);
}

/** Makes the edits of as many trials as agree with each other, each edit once. The first trial is always among them. */
function combine(start: EditedTree, trials: Trial[]): { tree: EditedTree; taken: Trial[]; failure?: string } {
  let tree = start;
  const [made, settings, taken] = [new Set<string>(), new Map<string, string>(), [] as Trial[]];
  for (const trial of trials) {
    const own = [...new Map(trial.steps.flatMap((step) => [...step.settings]))];
    if (own.some(([place, value]) => (settings.get(place) ?? value) !== value)) continue;
    const steps = trial.steps.filter(({ key }) => !made.has(key));
    try {
      tree = steps.reduce((earlier, { candidate, basis }) => earlier.with(candidate, basis), tree);
    } catch (error) {
      if (!(error instanceof Unpatchable)) throw error;
      if (taken.length === 0) return { tree, taken: [trial], failure: error.message };
      continue;
    }
    for (const { key } of steps) made.add(key);
    for (const [place, value] of own) settings.set(place, value);
    taken.push(trial);
  }
  return { tree, taken };
}

/** Checks the trials of many findings with one analysis of the whole estate. */
export class Checker {
  /** The number of analyses so far. */
  analyses = 0;
  #recent: AnalysedTree[] = [];

  constructor(private readonly analyse: Analyse) {}

  /** A trial that conflicts with an earlier one gets no outcome, and must be asked for again. */
  async check(start: AnalysedTree, trials: Trial[], halvings = MOST_HALVINGS): Promise<Map<Trial, TrialOutcome>> {
    const { tree, taken, failure } = combine(start.tree, trials);
    if (failure !== undefined)
      return new Map(
        taken.map((trial) => [
          trial,
          { state: start, open: [], harm: `not fit in one patch. ${failure.replace(/\.$/, "")}` },
        ]),
      );
    const state = await this.#stateOf(tree);
    const blame = new Blame(taken);
    const brought = newOrWorseFindings(start.analyses, state.analyses).map((open) => ({
      open,
      by: blame.forFinding(open),
    }));
    const losses = lossesOf(start.analyses, state.analyses).map((loss) => ({ loss, by: blame.forLoss(loss) }));

    const alike = [...groupBy(taken, ({ steps }) => steps.map(({ key }) => key).join()).values()];
    if (halvings > 0 && alike.length > 1 && [...brought, ...losses].some(({ by }) => by.length === 0)) {
      const outcomes: [Trial, TrialOutcome][] = [];
      for (const half of halves(alike)) outcomes.push(...(await this.check(start, half.flat(), halvings - 1)));
      return new Map(outcomes);
    }

    const outcomes = new Map(taken.map((trial): [Trial, TrialOutcome] => [trial, { state, open: [] }]));
    const outcomesOf = (by: Trial[]) => (by.length > 0 ? by : taken).flatMap((trial) => outcomes.get(trial) ?? []);
    for (const { loss, by } of losses) for (const outcome of outcomesOf(by)) outcome.harm ??= loss.effect;
    for (const { open, by } of brought)
      for (const outcome of outcomesOf(by)) if (outcome.open.length < MOST_BROUGHT) outcome.open.push(open);
    for (const [{ target, steps }, outcome] of outcomes) {
      const own = findingsById(state.analyses).get(target.finding.id) ?? [];
      outcome.open = uniqueBy([...own, ...outcome.open].sort(worstOpenFirst), ({ finding }) => finding.id);
      const altered = steps.at(-1)?.candidate.moves?.find((moved) => !rendersAlike(moved, state.analyses));
      if (altered) outcome.harm = `make ${describeRef(altered.ref)} render differently in its new place`;
    }
    return outcomes;
  }

  async #stateOf(tree: EditedTree): Promise<AnalysedTree> {
    let state = this.#recent.find((earlier) => isDeepStrictEqual(earlier.tree.overlay, tree.overlay));
    if (!state) {
      this.analyses++;
      state = { tree, analyses: await this.analyse(tree.overlay) };
    }
    this.#recent = [...new Set([state, ...this.#recent])].slice(0, ANALYSES_KEPT);
    return state;
  }
}
