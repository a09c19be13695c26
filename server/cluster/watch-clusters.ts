import type { ClusterState } from "@/lib/model/cluster";
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import type { Judge } from "@/lib/model/judge";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import type { LiveDefinition } from "@/server/render/options";
import { ClusterWatcher } from "./cluster-watcher";
import { createDefinitionReader } from "./definitions";
import { findContext, type Environment } from "./kubeconfig";
import { DEFAULT_TIMING, type Timing } from "./timing";
import { UNIT_KINDS, wantedByCluster } from "./wanted";

export interface WatchOptions {
  kubeconfig?: string;
  /** The first is the controller's own cluster; the others are destinations. Default: the current context. */
  contexts?: readonly string[];
  /** Read only these namespaces. */
  namespaces?: readonly string[];
  /** Read only the Applications of these projects. */
  projects?: readonly string[];
  /** The destinations of `wavegate.yaml`. Those with a context are connected too. */
  known?: readonly KnownCluster[];
  judge?: Judge;
  env?: Environment;
  timing?: Partial<Timing>;
}

export interface ClusterWatch {
  /** By canonical id. The same map until something changes. */
  clusters(): ReadonlyMap<string, ClusterState>;
  /** Units and Flux sources with their whole specs, for the renderer alone. The same list until one changes. */
  definitions(): readonly LiveDefinition[];
  /** Calls back at most once a tick. Gives the way to unsubscribe. */
  subscribe(listener: () => void): () => void;
  /** Resolves once all that is wanted now has been listed, or has failed, or its cluster is lost. */
  complete(): Promise<void>;
  setJudge(judge: Judge): void;
  /** Also reads the kinds that these name. */
  setRenderings(renderings: readonly Rendering[]): void;
  stop(): void;
}

const REPLAN_AFTER_MS = 200;

function contextsToRead({ contexts = [], known = [], kubeconfig, env = process.env }: WatchOptions) {
  const configured = known.find(({ name }) => name === HOME_CLUSTER)?.context;
  const home = findContext(contexts[0] ?? configured, kubeconfig, env);
  const others = new Set([...contexts.slice(1), ...known.flatMap(({ context }) => context ?? [])]);
  others.delete(home.name);
  if (configured) others.delete(configured);
  return [home, ...[...others].map((name) => findContext(name, kubeconfig, env))];
}

/** Starts reading. It fails only for want of a kubeconfig or a context; all later trouble shows in the states. */
export async function watchClusters(options: WatchOptions = {}): Promise<ClusterWatch> {
  const listeners = new Set<() => void>();
  const waiting: (() => void)[] = [];
  const readDefinitions = createDefinitionReader();
  let renderings: readonly Rendering[] = [];
  let states: ReadonlyMap<string, ClusterState> = new Map();
  let notification: NodeJS.Immediate | undefined;
  let replanning: NodeJS.Timeout | undefined;
  let stopped = false;

  const watchers = contextsToRead(options).map(
    (context) =>
      new ClusterWatcher({
        context,
        readContextAgain: () => findContext(context.name, options.kubeconfig, options.env ?? process.env),
        timing: { ...DEFAULT_TIMING, ...options.timing },
        namespaces: options.namespaces?.length ? options.namespaces : undefined,
        projects: options.projects?.length ? options.projects : undefined,
        judge: options.judge,
        onChange: notifySoon,
        onWantsChange: () => (replanning ??= setTimeout(replan, waiting.length > 0 ? 0 : REPLAN_AFTER_MS)),
      }),
  );
  let ids = watchers.map(({ context }, at) => (at === 0 ? HOME_CLUSTER : context.name));

  function plan(known: readonly KnownCluster[]) {
    const live = watchers.flatMap(({ store }, at) =>
      UNIT_KINDS.flatMap((kind) => store.objects(kind)).map((object) => ({ cluster: ids[at] ?? "", object })),
    );
    const rendered = renderings.flatMap(({ units }) => units);
    return wantedByCluster(live, rendered, known);
  }

  /** A context is the destination that `wavegate.yaml` gives it, else the one at its server, else the one of its name. */
  function replan() {
    clearTimeout(replanning);
    replanning = undefined;
    if (stopped) return;
    const known = [...(options.known ?? []), ...renderings.flatMap(({ clusters }) => clusters)];
    let wanted = plan(known);
    const named = watchers.map(({ context: { name, server } }, at) => {
      if (at === 0) return HOME_CLUSTER;
      const declared = known.find(({ context }) => context === name)?.name;
      const atServer = destinationCluster({ server }, known);
      return declared ?? (wanted.has(atServer) && atServer !== HOME_CLUSTER ? atServer : name);
    });
    if (named.some((id, at) => id !== ids[at])) {
      ids = named;
      wanted = plan(known);
    }
    watchers.forEach((watcher, at) => watcher.read(wanted.get(ids[at] ?? "")));
    notifyIfAwaited();
  }

  function notifyIfAwaited() {
    if (waiting.length > 0) notifySoon();
  }

  function notifySoon() {
    notification ??= setImmediate(() => {
      notification = undefined;
      if (stopped) return;
      if (waiting.length > 0 && !replanning && watchers.every((watcher) => watcher.isSettled)) release();
      for (const listener of listeners) listener();
    });
  }

  function release() {
    for (const resolve of waiting.splice(0)) resolve();
  }

  function clusters() {
    const next = new Map(watchers.map(({ store }, at) => store.state(ids[at] ?? "")).map((state) => [state.id, state]));
    if (next.size !== states.size || [...next].some(([id, state]) => states.get(id) !== state)) states = next;
    return states;
  }

  replan();
  return {
    clusters,
    definitions: () => readDefinitions(clusters()),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    complete: () =>
      new Promise((resolve) => {
        waiting.push(resolve);
        if (stopped) release();
        else notifySoon();
      }),
    setJudge: (judge) => watchers.forEach((watcher) => watcher.setJudge(judge)),
    setRenderings(next) {
      renderings = next;
      replan();
    },
    stop() {
      stopped = true;
      clearTimeout(replanning);
      for (const watcher of watchers) watcher.stop();
      release();
    },
  };
}
