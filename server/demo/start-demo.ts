import type { Estate } from "@/lib/model/estate";
import { Analysis, type Moment } from "@/server/engine/analysis";
import { Engine } from "@/server/engine/engine";
import { packageFile } from "@/server/engine/package-file";
import { configFor } from "@/server/engine/render-options";
import { IN_MEMORY } from "@/server/history/database";
import { boundsOf } from "@/server/history/defaults";
import type { History } from "@/server/history/history";
import { openHistory } from "@/server/history/open-history";
import { FLUX_DEMO_REPOSITORY_URL } from "./flux-story";
import { DEMO_REPOSITORY_URL } from "./script";
import { scriptedInput, type ScriptedInput } from "./scripted-input";

/** Enough for every story to have been told once, from its start to its end. */
const PAST_MS = 530_000;
/** History takes a longer silence for a gap. */
const BEAT_MS = 15_000;

/** The moments that an engine would have had, had it been started at `from`. */
export function* pastMoments(estate: Estate, live: ScriptedInput, from: number, to: number): Generator<Moment> {
  let analysis = new Analysis();
  let last = { scene: live.sceneAt(from), at: -Infinity };
  for (let now = from; now < to; now += 1000) {
    const scene = live.sceneAt(now);
    if (scene === last.scene && now - last.at < BEAT_MS) continue;
    if (scene.run !== last.scene.run) analysis = new Analysis();
    last = { scene, at: now };
    yield analysis.next({ ...estate, now, clusters: scene.clusters }, true);
  }
}

export async function startDemoEngine(live: ScriptedInput): Promise<Engine> {
  const repo = packageFile("examples/demo");
  const repos = { [DEMO_REPOSITORY_URL]: repo, [FLUX_DEMO_REPOSITORY_URL]: packageFile("examples/flux-demo") };
  const options = { repo, repos, offline: true };
  return new Engine(options, await configFor(options), live, true);
}

/** The scripted clusters, with a history in memory that reaches back before the start. */
export async function startDemo(): Promise<{ engine: Engine; history: History }> {
  // Kubernetes keeps times in whole seconds.
  const startedAt = Math.floor(Date.now() / 1000) * 1000;
  const live = scriptedInput(startedAt, startedAt - PAST_MS);
  const history = await openHistory({
    file: IN_MEMORY,
    exhaustive: true,
    ...boundsOf({ historyDays: 1, historyMb: 32 }),
  });
  const engine = await startDemoEngine(live);
  let recordedTo: number | undefined;
  function record(moment: Moment) {
    const { now } = moment.report;
    const from = recordedTo ?? startedAt - PAST_MS;
    // On a slow machine, playing the past takes long enough to leave a gap of its own.
    if (recordedTo === undefined || (now - from > BEAT_MS && now - from < PAST_MS))
      for (const past of pastMoments(moment.estate, live, from, now)) history.record(past);
    history.record(moment);
    recordedTo = now;
  }
  engine.subscribe((moment) => moment.isComplete && setImmediate(record, moment));
  return { engine, history };
}
