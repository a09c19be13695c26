import { analyze } from "@/lib/analysis/analyze";
import type { Candidate } from "@/lib/controllers/fixes/candidate";
import type { Trial } from "@/lib/features/fixes/blame";
import { type RootAnalysis, findingsById } from "@/lib/features/fixes/compare";
import { EditedTree } from "@/lib/kube/editing/edited-tree";
import type { Fix } from "@/lib/model/fix";
import { whyNothingToTry, otherRepositoryHint } from "@/lib/features/fixes/reasons";
import { independentTargets, type FixTarget, targetOf } from "@/lib/features/fixes/targets";
import { patchOf } from "@/lib/kube/editing/text/patch";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import type { Report } from "@/lib/model/report";
import { textOf } from "@/lib/view/to-text";
import { repositoryRoot } from "@/server/sources/render/fetch/working-folder";
import { type Analyse, Checker, halves, type TrialOutcome, type AnalysedTree } from "./checker";
import { type Attempt, faultsOf, Search, type Searching } from "./search";
import { WorkingFiles } from "./working-files";

/** Until so many analyses are spent, findings take turns: that finds the smallest patch, and few need more. */
const ANALYSES_IN_TURN = 8;

export interface FixOptions {
  /** Takes only a fix that leaves no note behind. */
  strict?: boolean;
  onProgress?: (left: number) => void;
}

/** Gathers fixes for a working folder into one patch. The patch grows only by what an analysis of the whole has passed. */
export class Fixer {
  private constructor(
    private readonly files: WorkingFiles,
    private readonly checker: Checker,
    private state: AnalysedTree,
  ) {}

  /** `load` reads the folder with some files replaced, and gives an Estate for each root, for `judge`. */
  static async open(
    folder: string,
    load: (overlay: EditedTree["overlay"]) => Promise<Estate[]>,
    judge: (estate: Estate) => Report = analyze,
  ): Promise<Fixer> {
    // A root that an edit does not touch keeps its rendering, and so its analysis.
    const known = new WeakMap<object, RootAnalysis>();
    const analysisOf = (estate: Estate): RootAnalysis => {
      const analysis = known.get(estate.rendering ?? estate) ?? { estate, report: judge(estate) };
      known.set(estate.rendering ?? estate, analysis);
      return analysis;
    };
    const analyse: Analyse = async (overlay) => (await load(overlay)).map(analysisOf);
    const readAt = Date.now();
    const analyses = await analyse(new Map());
    const files = new WorkingFiles(await repositoryRoot(folder, analyses[0]?.estate.config), readAt);
    return new Fixer(files, new Checker(analyse), { tree: new EditedTree(files), analyses });
  }

  /** The analyses of the tree as patched so far, one for each root. */
  get analyses(): RootAnalysis[] {
    return this.state.analyses;
  }

  /** The findings of the tree as patched so far, worst first. */
  findings(): Finding[] {
    return [...findingsById(this.analyses).values()].map(([{ finding }]) => finding);
  }

  /** Adds the fix for a finding to the patch, if there is one. */
  async fix(finding: Finding): Promise<Fix> {
    const [fix] = await this.fixAll([finding]);
    return fix ?? manualFix(finding, "The patch so far has already removed it.");
  }

  /** Adds the fixes for `findings` to the patch. A finding that another's fix removes or softens gets none of its own. */
  async fixAll(findings: Finding[], { strict = false, onProgress }: FixOptions = {}): Promise<Fix[]> {
    const fixes = new Map<Finding, Fix>();
    const tried = new Set<string>();
    let left = findings.map((finding) => targetOf(finding, this.analyses));
    while ((left = left.filter(({ finding }) => !fixes.has(finding) && this.#isOpen(finding))).length > 0) {
      onProgress?.(left.length);
      const batch = this.checker.analyses < ANALYSES_IN_TURN ? left.slice(0, 1) : independentTargets(left, tried);
      await this.#settle(batch, strict, fixes);
      for (const key of batch.flatMap(({ providerKeys }) => providerKeys)) tried.add(key);
    }
    return findings.flatMap((finding) => {
      const fix = fixes.get(finding);
      return fix && (fix.status !== "manual" || this.#isOpen(finding)) ? [fix] : [];
    });
  }

  #isOpen({ id, severity }: Finding): boolean {
    return findingsById(this.analyses).get(id)?.[0].finding.severity === severity;
  }

  /** Fixes that work alone but not together are looked for again, half of them at a time. */
  async #settle(targets: FixTarget[], strict: boolean, fixes: Map<Finding, Fix>): Promise<void> {
    const open = targets.filter(({ finding }) => this.#isOpen(finding));
    const searches = open.map((target) => new Search(target, this.state));
    const attempts = await this.#runTogether(searches);
    const winners = new Map<Trial, Attempt>();
    for (const search of searches) {
      const { target } = search;
      const attempt = attempts.get(search);
      if (attempt && (attempt.open.length === 0 || !strict)) winners.set({ target, steps: attempt.applied }, attempt);
      else fixes.set(target.finding, this.#withoutPatch(search, attempt));
    }
    const accepted = await this.#accept(winners);
    for (const [{ target, steps }, outcome] of accepted) {
      const leaves = outcome.open.map(({ finding }) => textOf(finding.message));
      const changes = describeChanges(
        target.finding,
        steps.map(({ candidate }) => candidate),
      );
      fixes.set(target.finding, { ...changes, status: leaves.length > 0 ? "softened" : "checked", leaves });
    }
    const refused = [...winners.keys()].filter((trial) => !accepted.has(trial)).map(({ target }) => target);
    if (searches.length > 1) for (const half of halves(refused)) await this.#settle(half, strict, fixes);
    else for (const { finding } of refused) fixes.set(finding, manualFix(finding, "Its patch failed a second check."));
  }

  /** Each round is one check, of the next trial of every search that still has one. */
  async #runTogether(searches: Search[]): Promise<Map<Search, Attempt | undefined>> {
    const results = new Map<Search, Attempt | undefined>();
    const waiting = new Map<Trial, (outcome: TrialOutcome) => void>();
    const advance = (search: Search, run: Searching<Attempt | undefined>, outcome?: TrialOutcome) => {
      const next = outcome ? run.next(outcome) : run.next();
      if (next.done) results.set(search, next.value);
      else waiting.set(next.value, (its) => advance(search, run, its));
    };
    for (const search of searches) advance(search, search.run());
    while (waiting.size > 0)
      for (const [trial, outcome] of await this.checker.check(this.state, [...waiting.keys()])) {
        waiting.get(trial)?.(outcome);
        waiting.delete(trial);
      }
    return results;
  }

  /** Drops trials until one analysis, of exactly the others, bears them all out. That tree is the new state. */
  async #accept(winners: Map<Trial, Attempt>): Promise<Map<Trial, TrialOutcome>> {
    let trials = [...winners.keys()];
    while (trials.length > 0) {
      const outcomes = await this.checker.check(this.state, trials, 0);
      const good = [...outcomes].filter(
        ([trial, outcome]) =>
          outcome.harm === undefined &&
          faultsOf(outcome) === 0 &&
          outcome.open.length <= (winners.get(trial)?.open.length ?? 0),
      );
      if (good[0] && good.length === outcomes.size) {
        this.state = good[0][1].state;
        return outcomes;
      }
      trials = good.map(([trial]) => trial);
    }
    return new Map();
  }

  /** `softening` is what `strict` has turned down. */
  #withoutPatch(search: Search, softening: Attempt | undefined): Fix {
    const { blocked, refused, target } = search;
    const { finding } = target;
    if (softening) {
      const changes = describeChanges(
        finding,
        softening.applied.map(({ candidate }) => candidate),
      );
      return {
        ...changes,
        status: "manual",
        leaves: [],
        obstacle: "The best patch leaves a note, and --strict refuses that.",
      };
    }
    const [open] = findingsById(this.analyses).get(finding.id) ?? [];
    // A change that others led up to is blocked only after those were tried.
    const met = blocked?.steps.length === 1 ? [blocked.obstacle, refused] : [refused, blocked?.obstacle];
    const reasons = blocked || refused ? met : [open && whyNothingToTry(open)];
    const obstacle = [...reasons, open && otherRepositoryHint(open)].filter(Boolean).join(" ");
    const fix = blocked ? blockedFix(finding, blocked.steps, obstacle) : manualFix(finding, obstacle);
    const fallback = fix.kinds.includes("endless-retries") ? undefined : search.fallback();
    return fallback ? { ...fix, steps: [...fix.steps, `The weaker fallback: ${textOf(fallback.title)}`] } : fix;
  }

  /** The patch so far. Throws Unpatchable if a file in it has changed since it was read. */
  patch(): string {
    const { tree } = this.state;
    this.files.confirm(tree.overlay.keys());
    return patchOf(tree.changes());
  }
}

function describeChanges({ id }: Finding, steps: Candidate[]): Pick<Fix, "finding" | "steps" | "kinds" | "cautions"> {
  const cautions = steps.flatMap(({ caution }) => (caution ? [textOf(caution)] : []));
  return {
    finding: id,
    steps: steps.map(({ title }) => textOf(title)),
    kinds: steps.map(({ kind }) => kind),
    cautions: [...new Set(cautions)],
  };
}

function blockedFix(finding: Finding, steps: Candidate[], obstacle: string): Fix {
  const snippet = steps.flatMap((step) => step.snippet ?? []).join("---\n") || undefined;
  return { ...describeChanges(finding, steps), status: "manual", leaves: [], obstacle, snippet };
}

/** The finding's own advice, where no patch can be offered. */
export function manualFix({ id, advice, remedy }: Finding, obstacle: string): Fix {
  const step = advice ?? remedy?.advice;
  return {
    finding: id,
    status: "manual",
    steps: step ? [textOf(step)] : [],
    kinds: [],
    cautions: [],
    leaves: [],
    obstacle,
  };
}
