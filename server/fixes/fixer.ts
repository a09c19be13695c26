import { analyze } from "@/lib/analyze";
import type { Analysis } from "@/lib/fixes/compare";
import { Draft } from "@/lib/fixes/draft";
import type { Candidate, Fix } from "@/lib/fixes/model";
import { patchOf } from "@/lib/fixes/text/patch";
import { worstFirst } from "@/lib/format/severity";
import { uniqueBy } from "@/lib/model/collections";
import type { Estate } from "@/lib/model/estate";
import type { Finding } from "@/lib/model/finding";
import { textOf } from "@/lib/view/to-text";
import { repositoryRoot } from "@/server/render/sources/working-folder";
import { type Analyse, type Blocked, Search, type State } from "./search";
import { WorkingFiles } from "./working-files";

/** Gathers fixes for a working folder into one patch. Each is checked on top of those before it. */
export class Fixer {
  private constructor(
    private readonly files: WorkingFiles,
    private readonly analyse: Analyse,
    private state: State,
  ) {}

  /** `load` reads the folder with some files replaced, and gives an Estate for each root. */
  static async open(folder: string, load: (overlay: Draft["overlay"]) => Promise<Estate[]>): Promise<Fixer> {
    // A root that an edit does not touch keeps its rendering, and so its analysis.
    const known = new WeakMap<object, Analysis>();
    const analysisOf = (estate: Estate): Analysis => {
      const analysis = known.get(estate.rendering ?? estate) ?? { estate, report: analyze(estate) };
      known.set(estate.rendering ?? estate, analysis);
      return analysis;
    };
    const analyse: Analyse = async (overlay) => (await load(overlay)).map(analysisOf);
    const readAt = Date.now();
    const analyses = await analyse(new Map());
    const files = new WorkingFiles(await repositoryRoot(folder, analyses[0]?.estate.config), readAt);
    return new Fixer(files, analyse, { draft: new Draft(files), analyses });
  }

  /** Those of the tree as patched so far, worst first. */
  findings(): Finding[] {
    return uniqueBy(this.state.analyses.flatMap(({ report }) => report.findings).sort(worstFirst), ({ id }) => id);
  }

  /** Adds the fix for a finding to the patch, if there is one. `strict` takes only one that leaves no note behind. */
  async fix(finding: Finding, strict = false): Promise<Fix> {
    const search = new Search(finding.id, this.state, this.analyse);
    const attempt = await search.run();
    if (attempt && (attempt.open.length === 0 || !strict)) {
      this.state = attempt;
      const leaves = attempt.open.map((open) => textOf(open.finding.message));
      return { ...told(finding, attempt.applied), status: leaves.length > 0 ? "softened" : "checked", leaves };
    }
    const fix = search.blocked
      ? blockedFix(finding, search.blocked)
      : manualFix(finding, obstacleFor(finding, this.state.analyses));
    const fallback = fix.kinds.includes("endless-retries") ? undefined : search.fallback();
    return fallback ? { ...fix, steps: [...fix.steps, `The weaker fallback: ${textOf(fallback.title)}`] } : fix;
  }

  /** Throws Unpatchable if a file in it has changed since it was read. */
  patch(): string {
    const { draft } = this.state;
    this.files.confirm(draft.overlay.keys());
    return patchOf(draft.changes());
  }
}

function told({ id }: Finding, steps: Candidate[]): Pick<Fix, "finding" | "steps" | "kinds" | "cautions"> {
  const cautions = steps.flatMap(({ caution }) => (caution ? [textOf(caution)] : []));
  return {
    finding: id,
    steps: steps.map(({ title }) => textOf(title)),
    kinds: steps.map(({ kind }) => kind),
    cautions: [...new Set(cautions)],
  };
}

function blockedFix(finding: Finding, { steps, obstacle }: Blocked): Fix {
  const snippet = steps.flatMap((step) => step.snippet ?? []).join("---\n") || undefined;
  return { ...told(finding, steps), status: "manual", leaves: [], obstacle, snippet };
}

function obstacleFor({ id }: Finding, analyses: Analysis[]): string {
  return analyses.some(({ report }) => report.problems(id).length > 0)
    ? "No small change removes it without causing another finding."
    : "Patches are made only for findings about order.";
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
