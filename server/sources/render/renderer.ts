import { availableParallelism } from "node:os";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { once as lazily } from "@/lib/base/collections";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { unitId } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import { DiskShares } from "@/server/base/disk-shares";
import { defaultCacheFolder } from "@/server/base/disk-store";
import { LIMITS } from "@/server/base/limits";
import { AgingCache, Memo } from "@/server/base/memo";
import { Hosts, systemResolver } from "@/server/base/network/hosts";
import { renderCluster, renderFolder } from "./estates";
import { Fetcher } from "./fetch/fetcher";
import { HostAnswers } from "./fetch/host-answers";
import { Remotes } from "./fetch/remotes";
import { UnitSlots } from "./fetch/unit-slots";
import { openWorkingFolder } from "./fetch/working-folder";
import { LiveDefinitions } from "./model/live-definitions";
import type { RendererSettings, RenderOptions } from "./options";
import { rendererFor } from "./renderers/controllers";
import { RenderCache } from "./renderers/tools/render-cache";
import { ToolRunner } from "./renderers/tools/tool-runner";
import { syncedRepositories } from "./walk/synced-repositories";
import { Progress } from "./walk/progress";
import type { WalkContext } from "./walk/walk";

export interface Renderer {
  /**
   * One Rendering for each alternative, and at least one; the one most like the clusters comes first. What did not
   * change since an earlier call keeps its identity. Calls take turns. Rejects with a RenderInputError.
   */
  render(options: RenderOptions): Promise<Rendering[]>;
}

/** The working folder's, and those of the two sides of a comparison or of a fix being tried. */
const VERSIONS_KEPT = 4;

/** A small container may be on a node with many cores. */
const USUAL_PROGRAM_BYTES = 128 * 2 ** 20;

function earlierEqual<T>(cache: AgingCache, key: string, value: T): T {
  const versions = cache.get(key, (): T[] => []);
  const index = versions.findIndex((earlier) => isDeepStrictEqual(earlier, value));
  const [kept = value] = index < 0 ? [] : versions.splice(index, 1);
  if (versions.unshift(kept) > VERSIONS_KEPT) versions.pop();
  return kept;
}

function withIdentity(cache: AgingCache, rendering: Rendering): Rendering {
  const same = <T>(part: string, value: T) => earlierEqual(cache, `same ${rendering.name} ${part}`, value);
  return same("whole", {
    ...rendering,
    units: rendering.units.map((unit) => same(unitId(unit.ref), unit)),
    bootstrap: same("bootstrap", rendering.bootstrap),
    settings: same("settings", rendering.settings),
    settingCharts: same("settingCharts", rendering.settingCharts),
    clusters: same("clusters", rendering.clusters),
  });
}

export function createRenderer(settings: RendererSettings = {}): Renderer {
  const {
    cacheFolder = defaultCacheFolder(),
    concurrency = Math.min(availableParallelism() + 1, Math.ceil(LIMITS.allProgramsBytes / USUAL_PROGRAM_BYTES)),
    timeoutMs = 90_000,
    refreshMs = 30_000,
  } = settings;
  const cache = new AgingCache();
  const diskCache = new RenderCache(cacheFolder);
  const diskShares = lazily(() => new DiskShares(cacheFolder));
  const [turns, programs] = [pLimit(1), pLimit(concurrency)];

  async function render(options: RenderOptions): Promise<Rendering[]> {
    const {
      folder,
      config = DEFAULT_CONFIG,
      offline,
      allowedHosts,
      signal,
      destinations,
      pluginManifests,
      revision,
    } = options;
    signal?.throwIfAborted();
    const memo = new Memo();
    const working = folder === undefined ? undefined : await openWorkingFolder(folder, options);
    const [live, progress, slots] = [
      new LiveDefinitions(options.live ?? [], (object) => rendererFor(object) !== undefined),
      new Progress(options.onProgress),
      new UnitSlots(),
    ];
    const network = {
      ...{ offline, allowedHosts, timeoutMs, signal },
      knownHosts: new Set([...(working?.remotes ?? [])].map((identity) => identity.replace(/\/.*/, ""))),
      syncedRepositories: lazily(() => syncedRepositories(live, config.hasTenants)),
      resolver: settings.resolver ?? systemResolver(),
      hosts: new Hosts((hosts) => progress.waitFor(hosts)),
    };
    const disk = config.hasTenants ? diskShares() : undefined;
    const answers = new HostAnswers(cache, refreshMs, options.background);
    const remotes = new Remotes({ network, cacheFolder, slots, cache, answers, disk }, memo);
    const context: WalkContext = {
      ...{ destinations, pluginManifests, revision, signal },
      config,
      clusters: config.clusters,
      fetcher: new Fetcher(remotes, config, working),
      tools: new ToolRunner(diskCache, programs, cache, { timeoutMs, signal }, disk),
      live,
      progress,
      cache,
      memo,
    };
    const renderings = working ? await renderFolder(context, working, options.roots) : await renderCluster(context);
    const stable = renderings.map((rendering) => withIdentity(cache, rendering));
    cache.endRound();
    await diskCache.prune();
    return stable;
  }

  return { render: (options) => turns(() => render(options)) };
}
