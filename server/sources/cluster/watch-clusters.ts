import { destinationOf } from "@/lib/controllers/controllers";
import type { ClusterState } from "@/lib/model/cluster";
import type { KnownCluster } from "@/lib/model/config";
import type { Judge } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import { HOME_CLUSTER, type Ref } from "@/lib/model/ref";
import type { Rendering } from "@/lib/model/rendering";
import type { Environment } from "@/server/base/environment";
import type { LiveDefinition } from "../render/options";
import { ArgoClient } from "./argocd-api/client";
import { ArgoVerdicts } from "./argocd-api/verdicts";
import { ClusterWatcher } from "./cluster-watcher";
import { clusterIdOf, contextsToRead } from "./contexts";
import { createDefinitionReader } from "./definitions";
import { findContext, type Overrides } from "./kubeconfig";
import { applicationFilter, type Share } from "./share";
import { DEFAULT_TIMING, type Timing } from "./timing";
import { UNIT_KINDS, wantedByCluster } from "./wanted";

export interface WatchOptions extends Share {
  kubeconfig?: string;
  /** The first is the controller's own cluster; the others are destinations. Default: the current context. */
  contexts?: readonly string[];
  /** They apply to the first context. */
  overrides?: Overrides;
  /** Read only these namespaces. */
  namespaces?: readonly string[];
  /** Argo CD's API. Its token is `ARGOCD_AUTH_TOKEN`. */
  argocdUrl?: string;
  /** The destinations of `wavegate.yaml`. Those with a context are connected too. */
  known?: readonly KnownCluster[];
  judge?: Judge;
  env?: Environment;
  timing?: Partial<Timing>;
}

export interface ClusterWatch {
  /** By canonical id. The same map until something changes. */
  clusters(): ReadonlyMap<string, ClusterState>;
  /** Units and their sources with whole specs, for the renderer alone. The same list until one changes. */
  definitions(): readonly LiveDefinition[];
  /** With `argocdUrl`: what Argo CD renders for an Application, or nothing if it will not say. */
  pluginManifests?: (application: Ref) => Promise<readonly unknown[] | undefined>;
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

/** Starts reading. It fails only for want of a kubeconfig, a context or a token; later trouble shows in the states. */
export async function watchClusters(options: WatchOptions = {}): Promise<ClusterWatch> {
  const { kubeconfig, argocdUrl, judge, env = process.env } = options;
  const timing = { ...DEFAULT_TIMING, ...options.timing };
  const find = (name: string | undefined, isHome: boolean) =>
    findContext(name, kubeconfig, env, isHome ? options.overrides : undefined);
  const contexts = contextsToRead(options.contexts ?? [], options.known ?? [], find);
  const argo = argocdUrl === undefined ? undefined : new ArgoClient(argocdUrl, env);
  const listeners = new Set<() => void>();
  const waiting: (() => void)[] = [];
  const readDefinitions = createDefinitionReader();
  let renderings: readonly Rendering[] = [];
  let known = options.known ?? [];
  let states: ReadonlyMap<string, ClusterState> = new Map();
  let notification: NodeJS.Immediate | undefined;
  let replanning: NodeJS.Timeout | undefined;
  let stopped = false;

  const connected = contexts.map((context, at) => ({
    context,
    id: at === 0 ? HOME_CLUSTER : context.name,
    watcher: new ClusterWatcher({
      context,
      readContextAgain: () => find(context.name, at === 0),
      timing,
      env,
      namespaces: options.namespaces?.length ? options.namespaces : undefined,
      keepsApplication: applicationFilter(options, options.known ?? []),
      judge,
      onChange: notifySoon,
      onApplicationChange: () => verdicts?.askSoon(),
      onWantsChange: () => (replanning ??= setTimeout(replan, waiting.length > 0 ? 0 : REPLAN_AFTER_MS)),
    }),
  }));
  const verdicts: ArgoVerdicts | undefined =
    argo &&
    new ArgoVerdicts({
      client: argo,
      pollEveryMs: timing.argoPollMs,
      applications: () => connected[0]?.watcher.store.objects(KIND.application) ?? [],
      isConnected: (unit) => connected.some(({ id }) => id === destinationOf(unit, known).cluster),
      onChange: notifySoon,
    });

  function plan() {
    const live = connected.flatMap(({ id, watcher }) =>
      UNIT_KINDS.flatMap((kind) => watcher.store.objects(kind)).map((object) => ({ cluster: id, object })),
    );
    const rendered = renderings.flatMap(({ units }) => units);
    return wantedByCluster(live, rendered, known);
  }

  function replan() {
    clearTimeout(replanning);
    replanning = undefined;
    if (stopped) return;
    let wanted = plan();
    for (const spoke of connected.slice(1)) {
      const id = clusterIdOf(spoke.context, known, (destination) => wanted.has(destination));
      if (id === spoke.id) continue;
      spoke.id = id;
      wanted = plan();
      notifySoon();
    }
    for (const { id, watcher } of connected) watcher.read(wanted.get(id));
    verdicts?.askAboutChanges();
    if (waiting.length > 0) notifySoon();
  }

  function release() {
    for (const resolve of waiting.splice(0)) resolve();
  }

  const isSettled = () =>
    !replanning && (verdicts?.isSettled ?? true) && connected.every(({ watcher }) => watcher.isSettled);

  function notifySoon() {
    notification ??= setImmediate(() => {
      notification = undefined;
      if (stopped) return;
      if (waiting.length > 0 && isSettled()) release();
      for (const listener of listeners) listener();
    });
  }

  function clusters() {
    const next = new Map<string, ClusterState>();
    for (const { id, watcher } of connected) {
      const state = watcher.store.state(id);
      if (!next.has(id)) next.set(id, verdicts && id === HOME_CLUSTER ? verdicts.overlay(state) : state);
    }
    if (next.size !== states.size || [...next].some(([id, state]) => states.get(id) !== state)) states = next;
    return states;
  }

  replan();
  return {
    clusters,
    definitions: () => readDefinitions(clusters()),
    pluginManifests: argo && ((application) => argo.manifests(application).catch(() => undefined)),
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
    setJudge: (next) => connected.forEach(({ watcher }) => watcher.setJudge(next)),
    setRenderings(next) {
      renderings = next;
      known = [...(options.known ?? []), ...next.flatMap((rendering) => rendering.clusters)];
      replan();
    },
    stop() {
      stopped = true;
      clearTimeout(replanning);
      verdicts?.stop();
      argo?.stop();
      for (const { watcher } of connected) watcher.stop();
      release();
    },
  };
}
