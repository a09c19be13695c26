import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Config } from "@/lib/model/config";
import type { Rendering } from "@/lib/model/rendering";
import { isSameList } from "@/lib/base/same-data";
import type { RenderProgress } from "@/server/sources/render/options";
import type { Renderer } from "@/server/sources/render/renderer";
import { repositoryRoot } from "@/server/sources/render/fetch/working-folder";
import { failureText } from "@/server/base/failure";
import { defaultSettings } from "./controllers";
import type { LiveInput } from "./live-input";
import type { SourceOptions } from "./options";
import { Pacer } from "./pacer";
import { EstateLoader, type Alternatives } from "./estate-loader";
import { configFor } from "./render-options";
import { RunningFetches } from "./running-fetches";
import { staleNotices } from "./stale-notices";
import { watchFiles } from "./watch-files";

/** As long as the renderer trusts a branch. It also covers file systems that announce no changes. */
const POLL_MS = 30_000;
const SLOW_RENDER_MS = 10_000;
/** How long a render waits for a source that it has never had. The first view is worth a longer wait than a saved file. */
const PATIENCE_MS = { firstView: 4000, later: 500 };

type Step = "files" | "config" | "render" | "settings";

/** Keeps the alternatives up to date as files are saved, Git moves, and units and settings change in the cluster. */
export class Sources {
  /** Replaced as a whole, so that manifests are never judged by the settings of other manifests. */
  alternatives: Alternatives;
  /** What the first reading is waiting for. */
  loading: string | undefined = "the cluster";
  /** Counts the changes to the working folder. */
  edits = 0;

  readonly #loader: EstateLoader;
  readonly #troubles = new Map<Step | "watch", string>();
  readonly #abort = new AbortController();
  readonly #rendering = new Pacer(() => this.#render(), { settleMs: 50, restMs: (took) => Math.min(took * 4, 5000) });
  readonly #settling = new Pacer(() => this.#settle(), { settleMs: 0, restMs: (took) => Math.min(took * 20, 5000) });
  readonly #poll = setInterval(() => this.loading ?? this.#rendering.request(), POLL_MS);
  #wanted: { config: Config; renderings: readonly Rendering[] };
  #seenInCluster: { definitions?: unknown; served: unknown[]; structures: unknown[] } = { served: [], structures: [] };
  readonly #fetches = new RunningFetches(() => this.#renderAgain());
  #renderingSince: number | undefined;
  #changedWhileLoading = false;
  #stopWatching = () => {};

  constructor(
    private readonly options: SourceOptions,
    config: Config,
    renderer: Renderer,
    private readonly live: LiveInput,
    private readonly onChange: () => void,
  ) {
    this.#loader = new EstateLoader(options, renderer, live);
    this.#wanted = { config, renderings: [] };
    this.alternatives = [{ config, ...defaultSettings() }];
  }

  notices(): string[] {
    const isSlow = !this.loading && Date.now() - (this.#renderingSince ?? Infinity) > SLOW_RENDER_MS;
    const slow = "Reading Git is taking long, so the manifests shown may be out of date.";
    return [...this.#troubles.values(), ...(isSlow ? [slow] : []), ...this.hostNotices()];
  }

  /** The notices that are about one unit's source. */
  hostNotices(): string[] {
    return [...this.#fetches.notices(), ...staleNotices(this.#wanted.renderings)];
  }

  /** The same steps as a one-shot command takes, each shown as soon as it is done. */
  async load(): Promise<void> {
    await this.#attempt("files", "Files are not watched", () => this.#watchFiles(this.#wanted.config));
    await this.live.complete();
    await this.#settle();
    this.loading = "Git";
    this.#noteCluster();
    await this.#readGit(PATIENCE_MS.firstView, ({ done, total }) => {
      // A fetch that outlives the render still reports.
      if (this.loading?.startsWith("Git")) this.loading = `Git (${done} of ${total} units)`;
    });
    await this.#settle();
    this.loading = "the cluster";
    await this.live.complete();
    this.loading = undefined;
    if (this.#changedWhileLoading) this.#rendering.request();
    this.onChange();
  }

  /** Call it when the live state may have changed. */
  followCluster(): void {
    if (this.loading) return;
    const before = this.#seenInCluster;
    const { definitions, served, structures } = this.#noteCluster();
    if (definitions !== before.definitions || !isSameList(served, before.served)) this.#rendering.request();
    if (!isSameList(structures, before.structures)) this.#settling.request();
  }

  reloadSettings(): void {
    if (this.loading) this.#changedWhileLoading = true;
    else this.#settling.request();
  }

  async stop(): Promise<void> {
    clearInterval(this.#poll);
    this.#stopWatching();
    this.#abort.abort();
    await Promise.all([this.#rendering.stop(), this.#settling.stop()]);
  }

  #renderAgain(): void {
    if (this.loading) this.#changedWhileLoading = true;
    else this.#rendering.request();
  }

  #noteCluster() {
    const clusters = [...this.live.clusters().values()];
    return (this.#seenInCluster = {
      definitions: this.live.definitions(),
      served: clusters.map((cluster) => cluster.served),
      structures: clusters.map((cluster) => cluster.structure),
    });
  }

  async #watchFiles(config: Config): Promise<void> {
    const { repo, values = [], cacheDir } = this.options;
    const paths = [
      // Manifests may name any file of the repository, also outside the folder that was given.
      repo && (await repositoryRoot(repo, config)),
      this.options.config,
      ...values.filter((file) => existsSync(file)),
      ...Object.values({ ...config.repos, ...config.charts }),
    ];
    this.#stopWatching();
    if (this.#abort.signal.aborted) return;
    this.#stopWatching = watchFiles({
      paths: paths.flatMap((path) => (path ? resolve(path) : [])),
      except: cacheDir && resolve(cacheDir),
      onChange: () => {
        this.edits++;
        this.#renderAgain();
      },
      onTrouble: (error) =>
        this.#troubles.set("watch", `Saved files show only after up to ${POLL_MS / 1000} s: ${failureText(error)}`),
    });
  }

  /** A step that fails leaves its last result in place, and says so until it works again. */
  async #attempt(step: Step, consequence: string, run: () => Promise<void>) {
    if (this.#abort.signal.aborted) return;
    try {
      await run();
      this.#troubles.delete(step);
    } catch (error) {
      this.#troubles.set(step, `${consequence}: ${failureText(error)}`);
    }
  }

  async #readGit(patienceMs: number, onProgress?: (progress: RenderProgress) => void): Promise<void> {
    let { config, renderings } = this.#wanted;
    await this.#attempt("config", "The last good configuration stays in force", async () => {
      const next = await configFor(this.options);
      if (!isDeepStrictEqual(next, config)) await this.#watchFiles((config = next));
    });
    const background = { patienceMs, onRequest: (source: string) => this.#fetches.start(source) };
    this.#renderingSince = Date.now();
    await this.#attempt("render", "Git could not be read", async () => {
      renderings = await this.#loader.render(config, { onProgress, background, signal: this.#abort.signal });
    });
    this.#renderingSince = undefined;
    // Counted from here, or every second poll would come just too soon to ask the hosts again.
    this.#poll.refresh();
    this.#wanted = { config, renderings };
  }

  async #render(): Promise<void> {
    await this.#readGit(PATIENCE_MS.later);
    this.#settling.request();
  }

  async #settle(): Promise<void> {
    await this.#attempt("settings", "The health checks could not be read", async () => {
      this.alternatives = await this.#loader.settle(this.#wanted.config, this.#wanted.renderings);
    });
    this.onChange();
  }
}
