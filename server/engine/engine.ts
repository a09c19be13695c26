import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { EstateView } from "@/lib/view/views";
import type { Config } from "@/lib/model/config";
import { type Estate, type Seen } from "@/lib/model/estate";
import { Analysis, type AnalysedEstate } from "./analysis";
import { failureText, logFailure } from "@/server/base/failure";
import { openLiveInput, type LiveInput } from "./live-input";
import { rendererFor } from "./load-estates";
import type { SourceOptions } from "./options";
import { livePace, Pacer } from "./pacer";
import type { Alternatives } from "./estate-loader";
import { configFor } from "./render-options";
import { sampleOf } from "./sample";
import { Sources } from "./sources";

export interface EngineStatus extends Pick<
  EstateView,
  "example" | "loading" | "notices" | "roots" | "canReview" | "edits"
> {
  /** Those of `notices` that are about one unit's source. */
  hostNotices?: string[];
}

/** A finding such as `stuck-sync` comes of time alone. */
const TICK_MS = 2000;

/** Partial views must not slow down the reading that completes them. */
const PARTIAL_VIEW_RESOURCES = 2000;
const loadingRestMs = (took: number) => Math.max(took * 20, 500);

interface Inputs extends Pick<Estate, "now" | "clusters"> {
  alternatives: Alternatives;
  isComplete: boolean;
}

function isInGit(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInGit(dirname(folder)));
}

/** One watcher and one analysis, for all viewers. */
export class Engine {
  readonly #canReview: boolean;
  readonly #live: LiveInput;
  readonly #sources: Sources;
  readonly #listeners = new Set<(analysed: AnalysedEstate) => void>();
  readonly #pacer = new Pacer(() => this.#advance(), livePace());
  readonly #tick = setInterval(() => this.#pacer.request(), TICK_MS);
  readonly #analyses = new Map<string | undefined, Analysis>();
  /** The results of `#inputs`. Other roots than the first are analysed when someone asks. */
  #latest = new Map<string | undefined, AnalysedEstate>();
  #inputs: Inputs;
  #status: EngineStatus;
  #run: number | undefined;
  #failure: string | undefined;
  #recalled: Seen | undefined;
  #partialViewAt = 0;

  constructor(
    readonly options: SourceOptions,
    config: Config,
    live: LiveInput,
    example = false,
  ) {
    const renderer = rendererFor(options);
    this.#live = live;
    this.#sources = new Sources(options, config, renderer, live, () => this.#pacer.request());
    this.#canReview = !example && options.repo !== undefined && isInGit(resolve(options.repo));
    this.#inputs = this.#currentInputs();
    this.#status = this.#currentStatus(example);
    this.latest();
    live.subscribe(() => this.#pacer.request());
    this.#sources.load().catch((error: unknown) => logFailure("Could not read the estate", error));
  }

  /** The first complete view has been made. */
  isReady(): boolean {
    return this.#inputs.isComplete;
  }

  status(): EngineStatus {
    return this.#status;
  }

  /** Counts the changes to the working folder. */
  edits(): number {
    return this.#sources.edits;
  }

  /** Call it when more has become known of a health script. */
  reloadSettings(): void {
    this.#sources.reloadSettings();
  }

  /** The latest analysis of a root. Without one, or if it is gone: of the first. */
  latest(root?: string): AnalysedEstate {
    const { alternatives, isComplete, ...live } = this.#inputs;
    const alternative = alternatives.find(({ rendering }) => rendering?.name === root) ?? alternatives[0];
    const name = alternative.rendering?.name;
    let analysed = this.#latest.get(name);
    if (!analysed) {
      const analysis = this.#analyses.get(name) ?? new Analysis();
      this.#analyses.set(name, analysis);
      const input = { ...alternative, ...live };
      analysed = analysis.next(isComplete ? input : sampleOf(input, PARTIAL_VIEW_RESOURCES), isComplete);
      this.#latest.set(name, analysed);
    }
    return analysed;
  }

  /** Calls back with the first root's AnalysedEstate after every change, and at least every 2 s. Gives the way to stop. */
  subscribe(listener: (analysed: AnalysedEstate) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Takes over what an earlier run had seen of the first root. */
  recall(seen: Seen): void {
    this.#recalled = seen;
  }

  async close(): Promise<void> {
    clearInterval(this.#tick);
    const stopped = [this.#pacer.stop(), this.#sources.stop()];
    this.#live.stop();
    await Promise.all(stopped);
  }

  #currentInputs(): Inputs {
    const { alternatives, loading } = this.#sources;
    return { alternatives, isComplete: !loading, now: this.#live.now(), clusters: this.#live.clusters() };
  }

  #currentStatus(example: boolean): EngineStatus {
    return {
      example,
      loading: this.#inputs.isComplete ? [] : [this.#sources.loading ?? "the estate"],
      notices: [...this.#sources.notices(), ...(this.#failure ? [this.#failure] : [])],
      hostNotices: this.#sources.hostNotices(),
      roots: this.#inputs.alternatives.flatMap(({ rendering }) => rendering?.name ?? []),
      canReview: this.#canReview,
      edits: this.edits(),
    };
  }

  #advance(): void {
    const startedAt = performance.now();
    if (this.#sources.loading && startedAt < this.#partialViewAt) return;
    const analysed = this.#analyse();
    this.#status = this.#currentStatus(this.#status.example);
    for (const listener of this.#listeners) {
      try {
        listener(analysed);
      } catch (error) {
        logFailure("Could not pass on a change", error);
      }
    }
    this.#partialViewAt = performance.now() + loadingRestMs(performance.now() - startedAt);
  }

  #dropAnalyses(isOver: (root: string | undefined) => boolean): void {
    for (const root of this.#analyses.keys()) if (isOver(root)) this.#analyses.delete(root);
  }

  /** If the analysis fails, the last good one stays on the screen, with a notice. */
  #analyse(): AnalysedEstate {
    const last = { inputs: this.#inputs, results: this.#latest };
    try {
      this.#sources.followCluster();
      this.#inputs = this.#currentInputs();
      this.#latest = new Map();
      const roots = this.#inputs.alternatives.map(({ rendering }) => rendering?.name);
      const run = this.#live.run?.();
      this.#dropAnalyses((name) => run !== this.#run || !roots.includes(name));
      this.#run = run;
      // Only then is the first root's name known.
      if (this.#recalled && this.#inputs.isComplete) {
        this.#dropAnalyses((name) => name === roots[0]);
        this.#analyses.set(roots[0], new Analysis(this.#recalled));
        this.#recalled = undefined;
      }
      const analysed = this.latest();
      this.#failure = undefined;
      return analysed;
    } catch (error) {
      if (!this.#failure) logFailure("The analysis failed", error);
      this.#failure = `The analysis failed, so this view is out of date: ${failureText(error)}`;
      this.#dropAnalyses(() => true);
      [this.#inputs, this.#latest] = [last.inputs, last.results];
      return this.latest();
    }
  }
}

/** Resolves at once, with a partial view. It fails only for a mistake in the options or the configuration. */
export async function startEngine(options: SourceOptions): Promise<Engine> {
  if (options.repo !== undefined && !existsSync(options.repo))
    throw new Error(`The folder ${options.repo} does not exist.`);
  const config = await configFor(options);
  return new Engine(options, config, await openLiveInput(options, config));
}
