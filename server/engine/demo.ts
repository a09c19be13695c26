import { isDeepStrictEqual } from "node:util";
import type { ClusterState } from "@/lib/model/cluster";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import type { Judge } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { kindKey, kindKeyOf } from "@/lib/model/ref";
import { admit } from "@/server/cluster/admit";
import { createDefinitionReader } from "@/server/cluster/definitions";
import { DEMO_LOOP_MS, DEMO_REPOSITORY_URL, demoObjects } from "@/server/demo/script";
import { Engine } from "./engine";
import { NO_LIVE_INPUT, type LiveInput } from "./live-input";
import { packageFile } from "./package-file";
import { configFor } from "./render-options";

const STEP_MS = 500;

/** Plays the demo's script as if it were a watched cluster. */
function scriptedInput(): LiveInput {
  const startedAt = Date.now();
  const listeners = new Set<() => void>();
  const readDefinitions = createDefinitionReader();
  let judge: Judge | undefined;
  let objects: KubeObject[] = demoObjects(startedAt, 0);
  let run = 0;
  let state: ReadonlyMap<string, ClusterState> | undefined;

  function changed() {
    state = undefined;
    for (const listener of listeners) listener();
  }

  function clusters() {
    if (state) return state;
    const admitted = objects.map((object) => admit(object, judge));
    const cluster = clusterFromObjects(admitted, startedAt);
    // A dump leaves a kind with no object unknown. The script is the whole cluster, so there it is absent.
    const kinds = new Map(cluster.kinds);
    for (const { spec } of objects.filter((object) => kindKeyOf(object) === KIND.crd)) {
      const kind = kindKey({ group: textAt(spec, "group") ?? "", kind: textAt(spec, "names", "kind") ?? "" });
      if (!kinds.has(kind)) kinds.set(kind, { coverage: { state: "listed", since: startedAt }, namespaces: new Map() });
    }
    const connection = { state: "live", since: startedAt } as const;
    return (state = new Map([[cluster.id, { ...cluster, kinds, origin: "example", connection }]]));
  }

  const timer = setInterval(() => {
    const elapsed = Date.now() - startedAt;
    const next = demoObjects(startedAt, elapsed);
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
      const differs = objects.map(kindKeyOf).some((kind) => next.fingerprint(kind) !== judge?.fingerprint(kind));
      judge = next;
      if (differs) changed();
    },
    stop: () => clearInterval(timer),
  };
}

export async function startDemoEngine(): Promise<Engine> {
  const repo = packageFile("examples/demo");
  const options = { repo, repos: { [DEMO_REPOSITORY_URL]: repo }, offline: true };
  return new Engine(options, await configFor(options), scriptedInput(), true);
}
