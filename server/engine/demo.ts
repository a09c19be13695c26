import { isDeepStrictEqual } from "node:util";
import { kindOfCrd } from "@/lib/flux/definitions";
import type { ClusterState } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import type { Judge } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER, kindKeyOf } from "@/lib/model/ref";
import { admit } from "@/server/cluster/admit";
import { createDefinitionReader } from "@/server/cluster/definitions";
import { FLUX_DEMO_CLUSTER, FLUX_DEMO_REPOSITORY_URL } from "@/server/demo/flux-story";
import { DEMO_LOOP_MS, DEMO_REPOSITORY_URL, demoObjects, fluxDemoObjects } from "@/server/demo/script";
import { Engine } from "./engine";
import { NO_LIVE_INPUT, type LiveInput } from "./live-input";
import { packageFile } from "./package-file";
import { configFor } from "./render-options";

const STEP_MS = 500;

/** By cluster id. */
function objectsAt(startedAt: number, elapsed: number): [string, KubeObject[]][] {
  return [
    [HOME_CLUSTER, demoObjects(startedAt, elapsed)],
    [FLUX_DEMO_CLUSTER, fluxDemoObjects(startedAt, elapsed)],
  ];
}

function scriptedCluster(id: string, objects: KubeObject[], since: number, judge: Judge | undefined): ClusterState {
  const admitted = objects.map((object) => admit(object, judge));
  const cluster = clusterFromObjects(admitted, since, id);
  // A dump leaves a kind with no object unknown. The script is the whole cluster, so there it is absent.
  const kinds = new Map(cluster.kinds);
  for (const kind of objects.filter((object) => kindKeyOf(object) === KIND.crd).map(kindOfCrd))
    if (!kinds.has(kind)) kinds.set(kind, { coverage: { state: "listed", since }, namespaces: new Map() });
  return { ...cluster, kinds, origin: "example", connection: { state: "live", since } };
}

/** Plays the demo's script as if it were a watched cluster. */
function scriptedInput(): LiveInput {
  const startedAt = Date.now();
  const listeners = new Set<() => void>();
  const readDefinitions = createDefinitionReader();
  let judge: Judge | undefined;
  let objects = objectsAt(startedAt, 0);
  let run = 0;
  let state: ReadonlyMap<string, ClusterState> | undefined;

  function changed() {
    state = undefined;
    for (const listener of listeners) listener();
  }

  function clusters() {
    if (state) return state;
    return (state = new Map(objects.map(([id, held]) => [id, scriptedCluster(id, held, startedAt, judge)])));
  }

  const timer = setInterval(() => {
    const elapsed = Date.now() - startedAt;
    const next = objectsAt(startedAt, elapsed);
    run = Math.floor(elapsed / DEMO_LOOP_MS);
    if (isDeepStrictEqual(next, objects)) return;
    objects = next;
    changed();
  }, STEP_MS);

  return {
    ...NO_LIVE_INPUT,
    clusters,
    definitions: () => readDefinitions(clusters()),
    run: () => run,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    setJudge(next) {
      const kinds = objects.flatMap(([, held]) => held.map(kindKeyOf));
      const differs = kinds.some((kind) => next.fingerprint(kind) !== judge?.fingerprint(kind));
      judge = next;
      if (differs) changed();
    },
    stop: () => clearInterval(timer),
  };
}

export async function startDemoEngine(): Promise<Engine> {
  const repo = packageFile("examples/demo");
  const repos = { [DEMO_REPOSITORY_URL]: repo, [FLUX_DEMO_REPOSITORY_URL]: packageFile("examples/flux-demo") };
  const options = { repo, repos, offline: true };
  return new Engine(options, await configFor(options), scriptedInput(), true);
}
