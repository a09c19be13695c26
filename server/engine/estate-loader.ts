import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { memoize } from "@/lib/base/collections";
import type { Config } from "@/lib/model/config";
import type { Estate } from "@/lib/model/estate";
import type { Rendering } from "@/lib/model/rendering";
import { isSameList } from "@/lib/base/same-data";
import type { RenderOptions } from "@/server/sources/render/options";
import type { Renderer } from "@/server/sources/render/renderer";
import { awaitNewTrials } from "@/server/sources/script-threads/trials";
import { combineJudges } from "./combine-judges";
import { createSettingsLoader, type Settings } from "./controllers";
import type { LiveInput } from "./live-input";
import type { SourceOptions } from "./options";
import { renderOptionsFor } from "./render-options";

/** The part of an Estate that changes seldom: one root's manifests, and the settings in force for them. */
export type Alternative = Pick<Estate, "rendering" | "config"> & Settings;

export type Alternatives = readonly [Alternative, ...Alternative[]];

/** The steps from the sources to an Estate, which one-shot commands take once and the engine again and again. */
export class EstateLoader {
  readonly #settingsLoader = memoize<string | undefined, ReturnType<typeof createSettingsLoader>>(createSettingsLoader);
  #renderings: readonly Rendering[] = [];

  constructor(
    private readonly options: SourceOptions,
    private readonly renderer: Renderer,
    private readonly live: LiveInput,
  ) {}

  /** What did not change keeps its identity, the list included. */
  async render(
    config: Config,
    run: Pick<RenderOptions, "onProgress" | "signal" | "background">,
  ): Promise<readonly Rendering[]> {
    const rendered = await this.renderer.render({
      ...renderOptionsFor(this.options, config),
      ...run,
      live: this.live.definitions(),
      destinations: this.live.clusters(),
      pluginManifests: this.live.pluginManifests,
    });
    const before = this.#renderings;
    const renderings = rendered.map((next) => before.find((last) => isDeepStrictEqual(last, next)) ?? next);
    if (!isSameList(renderings, before)) {
      this.#renderings = renderings;
      this.live.setRenderings(renderings);
    }
    return this.#renderings;
  }

  /** Finds the health scripts in Git and in the cluster, and has the live objects judged by them. */
  async settle(config: Config, renderings: readonly Rendering[]): Promise<Alternatives> {
    const { repo, revision } = this.options;
    const clusters = this.live.clusters();
    const folder = repo === undefined || revision !== undefined ? undefined : resolve(repo);
    const load = async (rendering: Rendering | undefined) => {
      const { settings, judges } = await this.#settingsLoader(rendering?.name)({ rendering, clusters, config, folder });
      return { alternative: { rendering, config, ...settings }, judges };
    };
    const loadAll = () => Promise.all([load(renderings[0]), ...renderings.slice(1).map(load)]);
    const beforeTrials = await loadAll();
    const [first, ...others] = (await awaitNewTrials()) ? await loadAll() : beforeTrials;
    this.live.setJudge(combineJudges([first, ...others].flatMap(({ judges }) => judges)));
    return [first.alternative, ...others.map(({ alternative }) => alternative)];
  }
}
