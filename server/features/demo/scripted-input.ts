import type { ClusterState } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { createDefinitionReader } from "@/server/sources/cluster/definitions";
import { NO_LIVE_INPUT, type LiveInput } from "@/server/engine/live-input";
import { FLUX_DEMO_CLUSTER } from "./flux-story";
import { demoObjects, fluxDemoObjects, storiesAt } from "./script";
import { scriptedCluster } from "./scripted-cluster";

const STEP_MS = 500;

interface Scene {
  clusters: ReadonlyMap<string, ClusterState>;
  changedAt: number;
  /** When a story last started again. */
  run: number;
}

/** The scene at a time. It keeps its identity from one call to the next, unless the script has moved on. */
export type Player = (time: number) => Scene;

function createPlayer(startedAt: number, since: number, judge: Judge | undefined): Player {
  const home = scriptedCluster(HOME_CLUSTER, since, judge);
  const flux = scriptedCluster(FLUX_DEMO_CLUSTER, since, judge);
  let last: Scene | undefined;
  return (time) => {
    const stories = storiesAt(startedAt, time);
    const changedAt = Math.max(...stories.map((story) => story.changedAt));
    if (last?.changedAt === changedAt) return last;
    const states = [home(demoObjects(startedAt, time - startedAt)), flux(fluxDemoObjects(startedAt, time - startedAt))];
    const clusters = new Map(states.map((cluster) => [cluster.id, cluster]));
    return (last = { clusters, changedAt, run: Math.max(...stories.map((story) => story.beganAt)) });
  };
}

/** Plays the demo's script as if it were two clusters that have been watched `since`. */
export function scriptedInput(startedAt: number, since: number): LiveInput & { newPlayer(): Player } {
  const listeners = new Set<() => void>();
  const readDefinitions = createDefinitionReader();
  let judge: Judge | undefined;
  const newPlayer = () => createPlayer(startedAt, since, judge);
  let sceneAt = newPlayer();
  let present = sceneAt(startedAt);

  function advance() {
    const next = sceneAt(Date.now());
    if (next === present) return;
    present = next;
    for (const listener of listeners) listener();
  }
  const timer = setInterval(advance, STEP_MS);

  return {
    ...NO_LIVE_INPUT,
    newPlayer,
    clusters: () => present.clusters,
    run: () => present.run,
    definitions: () => readDefinitions(present.clusters),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    setJudge(next) {
      const kinds = [...present.clusters.values()].flatMap((cluster) => [...cluster.kinds.keys()]);
      const differs = kinds.some((kind) => next.fingerprint(kind) !== judge?.fingerprint(kind));
      judge = next;
      if (!differs) return;
      sceneAt = newPlayer();
      advance();
    },
    stop: () => clearInterval(timer),
  };
}
