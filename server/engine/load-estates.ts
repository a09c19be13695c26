import { NOTHING_SEEN, type Estate } from "@/lib/model/estate";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { RenderProgress } from "@/server/sources/render/options";
import { createRenderer, type Renderer } from "@/server/sources/render/renderer";
import { NO_LIVE_INPUT, openLiveInput, type LiveInput } from "./live-input";
import type { SourceOptions } from "./options";
import { EstateLoader, type Alternatives } from "./estate-loader";
import { configFor } from "./render-options";

export const rendererFor = ({ cacheDir }: SourceOptions) => createRenderer({ cacheFolder: cacheDir });

async function readCluster(live: LiveInput): Promise<void> {
  await live.complete();
  const home = live.clusters().get(HOME_CLUSTER);
  if (home?.connection.state === "lost") throw new Error(home.connection.error);
}

/**
 * Reads the live state once, and the repository once for each of `versions`, which share the renderer's work. Each
 * gives one Estate for each alternative root.
 */
export async function loadRevisions(
  options: SourceOptions,
  versions: readonly Pick<SourceOptions, "revision" | "overlay">[],
  renderer: Renderer,
): Promise<Estate[][]> {
  const config = await configFor(options);
  const live = await openLiveInput(options, config);
  const isLive = live.clusters().size > 0;
  try {
    if (isLive) options.onProgress?.("Reading the cluster");
    await readCluster(live);
    const onProgress = ({ done, total, unit, fetching }: RenderProgress) =>
      options.onProgress?.(
        `Rendering ${done} of ${total}: ${fetching ? `fetching from ${fetching.join(", ")}` : unit}`,
        fetching !== undefined,
      );
    const rendered = await Promise.all(
      versions.map(async (version) => {
        const loader = new EstateLoader({ ...options, ...version }, renderer, live);
        return { loader, renderings: await loader.render(config, { onProgress, signal: options.signal }) };
      }),
    );
    if (rendered.length > 1) live.setRenderings(rendered.flatMap(({ renderings }) => renderings));
    const settle = async () => {
      const settled: Alternatives[] = [];
      for (const { loader, renderings } of rendered) settled.push(await loader.settle(config, renderings));
      return settled;
    };
    let settled = await settle();
    if (isLive) {
      // Git has named more kinds to read, and a script that fails on a live object is a finding.
      await readCluster(live);
      settled = await settle();
      await readCluster(live);
    }
    const present = { now: live.now(), clusters: live.clusters(), seen: NOTHING_SEEN };
    return settled.map((alternatives) => alternatives.map((alternative) => ({ ...alternative, ...present })));
  } finally {
    live.stop();
  }
}

/** Reads everything once, and gives one Estate for each alternative root. Calls that share a renderer share its work. */
export async function loadEstates(options: SourceOptions, renderer = rendererFor(options)): Promise<Estate[]> {
  return (await loadRevisions(options, [{}], renderer)).flat();
}

/** An estate without the controllers' settings, which hold functions and so cannot be copied to another thread. */
export type PlainEstate = Pick<Estate, "now" | "rendering" | "clusters" | "config" | "seen">;

/** Adds the controllers' settings to an estate whose manifests and objects have been read and judged elsewhere. */
export async function withSettings(estate: PlainEstate, options: SourceOptions): Promise<Estate> {
  const { config, rendering, clusters } = estate;
  const loader = new EstateLoader(options, rendererFor(options), { ...NO_LIVE_INPUT, clusters: () => clusters });
  const [alternative] = await loader.settle(config, rendering ? [rendering] : []);
  return { ...estate, ...alternative };
}
