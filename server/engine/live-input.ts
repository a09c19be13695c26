import type { ClusterWatch } from "@/server/sources/cluster/watch-clusters";
import type { Config } from "@/lib/model/config";
import type { Judge } from "@/lib/model/judge";
import type { ClusterState } from "@/lib/model/cluster";
import { timeText } from "@/lib/model/names";
import type { SourceOptions } from "./options";

/** Live state and the time that it is from: a watched cluster, a recorded one, the demo's script, or none. */
export interface LiveInput extends ClusterWatch {
  now(): number;
  /** Changes when a story starts again, so that what was seen before is forgotten. */
  run?(): number;
}

const NO_CLUSTERS: ReadonlyMap<string, ClusterState> = new Map();
const NO_DEFINITIONS = [] as const;

export const NO_LIVE_INPUT: LiveInput = {
  now: () => Date.now(),
  clusters: () => NO_CLUSTERS,
  definitions: () => NO_DEFINITIONS,
  subscribe: () => () => {},
  complete: () => Promise.resolve(),
  setJudge() {},
  setRenderings() {},
  stop() {},
};

async function recordedInput(paths: string | readonly string[], givenNow: number | undefined): Promise<LiveInput> {
  const { readRecorded } = await import("@/server/sources/snapshot/read-recorded");
  const recorded = await readRecorded(paths);
  const known = recorded.at ?? givenNow;
  const now = known ?? recorded.newestTime ?? Date.now();
  const assumption =
    recorded.newestTime === undefined
      ? "The dump has no timestamps, so it is judged as of now. --now sets its moment."
      : `The dump is judged as of its newest timestamp, ${timeText(now)}. If it was taken later, pass --now.`;
  const dated = (states: ReadonlyMap<string, ClusterState>) =>
    known === undefined ? new Map([...states].map(([id, state]) => [id, { ...state, assumption }])) : states;
  const definitions = recorded.definitions();
  let judge: Judge | undefined;
  let clusters: ReadonlyMap<string, ClusterState> | undefined;
  const listeners = new Set<() => void>();
  function onVerdict() {
    clusters = undefined;
    for (const listener of listeners) listener();
  }
  const current = () => (clusters ??= dated(recorded.clusters(now, judge, onVerdict)));
  return {
    ...NO_LIVE_INPUT,
    now: () => now,
    clusters: current,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    async complete() {
      current();
      await recorded.awaitVerdicts?.();
    },
    definitions: () => definitions,
    setJudge(next) {
      const kinds = [...(clusters?.values() ?? [])].flatMap((cluster) => [...cluster.kinds.keys()]);
      if (kinds.some((kind) => next.fingerprint(kind) !== judge?.fingerprint(kind))) clusters = undefined;
      judge = next;
    },
  };
}

/** The readers are imported on demand: a check of Git alone does not load the Kubernetes client. */
export async function openLiveInput({ snapshot, cluster, now }: SourceOptions, config: Config): Promise<LiveInput> {
  if (snapshot !== undefined) return recordedInput(snapshot, now);
  if (!cluster) return { ...NO_LIVE_INPUT, now: () => now ?? Date.now() };
  const { watchClusters } = await import("@/server/sources/cluster/watch-clusters");
  return { ...(await watchClusters({ ...cluster, known: config.clusters })), now: () => Date.now() };
}
