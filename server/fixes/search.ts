import { type Analysis, losesSomething, type Open, stillOpen } from "@/lib/fixes/compare";
import type { Draft } from "@/lib/fixes/draft";
import { type Candidate, Unpatchable } from "@/lib/fixes/model";
import { propose } from "@/lib/fixes/propose";
import { patchOf } from "@/lib/fixes/text/patch";
import { plainText } from "@/lib/model/message";
import { refKey } from "@/lib/model/ref";

/** A tree with some edits, and its analysis under each root. */
export interface State {
  draft: Draft;
  analyses: Analysis[];
}

export interface Attempt extends State {
  applied: Candidate[];
  open: Open[];
}

/** The first change that could not be made as a patch, and the steps that had led to it. */
export interface Blocked {
  steps: Candidate[];
  obstacle: string;
}

export type Analyse = (overlay: Draft["overlay"]) => Promise<Analysis[]>;

/** Each trial costs one analysis, and the units that its edits touch. */
const MOST_TRIALS = 24;
const MOST_STEPS = 6;

const faultsOf = ({ open }: Attempt) => open.filter(({ finding }) => finding.severity !== "note").length;
const isFallback = ({ kind }: Candidate) => kind === "endless-retries";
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
  blocked: Blocked | undefined;

  readonly #attempts: Attempt[] = [];
  #trials = 0;

  constructor(
    private readonly id: string,
    private readonly start: State,
    private readonly analyse: Analyse,
  ) {}

  /** One that leaves nothing open; else one that leaves only notes; else none. */
  async run(): Promise<Attempt | undefined> {
    const origin = { ...this.start, applied: [], open: stillOpen(this.id, this.start.analyses, this.start.analyses) };
    const whole = await this.#explore(origin, false);
    if (whole || faultsOf(origin) === 0) return whole;
    const softened = () => this.#attempts.filter((attempt) => faultsOf(attempt) === 0).sort(bestFirst)[0];
    if (softened()) return softened();
    this.#trials = 0;
    for (const from of [origin, ...this.#attempts.toSorted(bestFirst).slice(0, 2)])
      if (!softened()) await this.#explore(from, true);
    return softened();
  }

  /** What lets a race heal itself, even where the finding would stay. */
  fallback(): Candidate | undefined {
    const { analyses } = this.start;
    return stillOpen(this.id, analyses, analyses)
      .filter(({ finding }) => finding.severity !== "note")
      .flatMap(({ finding, report, estate }) => propose(finding, report, estate))
      .find(isFallback);
  }

  async #explore(from: Attempt, fallback: boolean): Promise<Attempt | undefined> {
    if (from.applied.length >= MOST_STEPS) return undefined;
    const done = new Set(from.applied.map(({ title }) => plainText(title)));
    const candidates = from.open
      .map(({ finding, report, estate }) => propose(finding, report, estate))
      .map((all) => all.filter((each) => isFallback(each) === fallback && !done.has(plainText(each.title))))
      .find((fitting) => fitting.length > 0);
    const next: Attempt[] = [];
    for (const candidate of candidates ?? []) {
      const attempt = await this.#try(from, candidate);
      if (attempt?.open.length === 0) return attempt;
      if (attempt && progressOf(attempt) !== progressOf(from)) next.push(attempt);
    }
    this.#attempts.push(...next);
    for (const attempt of next.sort(bestFirst)) {
      const whole = await this.#explore(attempt, fallback);
      if (whole) return whole;
    }
    return undefined;
  }

  async #try(from: Attempt, candidate: Candidate): Promise<Attempt | undefined> {
    const draft = from.draft.fork();
    const applied = [...from.applied, candidate];
    try {
      candidate.edit(draft);
      patchOf(draft.changes());
    } catch (error) {
      if (!(error instanceof Unpatchable)) throw error;
      this.blocked ??= { steps: applied, obstacle: error.message };
      return undefined;
    }
    if (this.#trials++ >= MOST_TRIALS) return undefined;
    const analyses = await this.analyse(draft.overlay);
    if (losesSomething(from.analyses, analyses, candidate.moves)) return undefined;
    return { draft, analyses, applied, open: stillOpen(this.id, this.start.analyses, analyses) };
  }
}
