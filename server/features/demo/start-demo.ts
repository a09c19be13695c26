import type { Estate } from "@/lib/model/estate";
import { Analysis } from "@/server/engine/analysis";
import { Engine } from "@/server/engine/engine";
import { packageFile } from "@/server/base/package-file";
import { configFor } from "@/server/engine/render-options";
import { IN_MEMORY } from "../history/database";
import { boundsOf } from "../history/defaults";
import type { History } from "../history/history";
import { openHistory } from "../history/open-history";
import { FLUX_DEMO_REPOSITORY_URL } from "./flux-story";
import { DEMO_REPOSITORY_URL } from "./objects/application";
import { scriptedInput, type Player } from "./scripted-input";

/** Enough for every story to have been told once, from its start to its end. */
const PAST_MS = 530_000;
/** Well under the silence that history takes for a gap. */
const BEAT_MS = 15_000;

/** Records the moments that an engine would have had, had it been started at `from`. */
async function recordPast(history: History, estate: Estate, sceneAt: Player, from: number): Promise<void> {
  let analysis = new Analysis();
  let last = { scene: sceneAt(from), at: -Infinity };
  for (let now = from; now < Date.now(); now += 1000) {
    const scene = sceneAt(now);
    if (scene === last.scene && now - last.at < BEAT_MS && now + 1000 < Date.now()) continue;
    if (scene.run !== last.scene.run) analysis = new Analysis();
    last = { scene, at: now };
    await history.record(analysis.next({ ...estate, now, clusters: scene.clusters }, true));
  }
}

function firstRendered(engine: Engine): Promise<Estate> {
  return new Promise((resolve) => engine.subscribe(({ estate }) => estate.rendering && resolve(estate)));
}

/** The scripted clusters, with a history in memory that reaches back before the start. */
export async function startDemo(): Promise<{ engine: Engine; history: History }> {
  const repo = packageFile("examples/demo");
  const repos = { [DEMO_REPOSITORY_URL]: repo, [FLUX_DEMO_REPOSITORY_URL]: packageFile("examples/flux-demo") };
  const options = { repo, repos, offline: true };
  const config = await configFor(options);
  const bounds = boundsOf({ historyDays: 1, historyMb: 32 });
  const history = openHistory({ file: IN_MEMORY, exhaustive: true, ...bounds });

  // Kubernetes keeps times in whole seconds.
  const startedAt = Math.floor(Date.now() / 1000) * 1000;
  const script = scriptedInput(startedAt, startedAt - PAST_MS);
  let past: Promise<void> | undefined;
  // Once Git has been read, the past is played as the last of what there is to read. Meanwhile the view is partial.
  const setRenderings = () => {
    past ??= firstRendered(engine).then((estate) =>
      recordPast(history, estate, script.newPlayer(), startedAt - PAST_MS),
    );
  };
  const engine = new Engine(options, config, { ...script, setRenderings, complete: async () => past }, true);
  engine.subscribe((analysed) => void history.record(analysed));
  return { engine, history };
}
