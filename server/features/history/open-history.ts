import { resolve } from "node:path";
import type { Engine } from "@/server/engine/engine";
import { OnDemandThread } from "@/server/base/threads/on-demand-thread";
import type { HistoryOptions, SourceOptions } from "@/server/engine/options";
import { digest } from "@/server/base/disk-store";
import { stateFolder } from "@/server/base/state-folder";
import type { ArchiveCalls, ArchiveSettings } from "./archive";
import { boundsOf } from "./defaults";
import { History } from "./history";

/** The archive's thread lasts as long as the history, and is replaced if it dies. */
export function openHistory({ exhaustive, ...settings }: ArchiveSettings & { exhaustive?: boolean }): History {
  const entry = "server/features/history/archive-worker.ts";
  const limits = { maxYoungGenerationSizeMb: 8 };
  return new History(new OnDemandThread<ArchiveCalls>({ entry, limits, data: settings }), exhaustive);
}

/** One file for each estate: the same cluster, seen through the same repository and filters. */
export function defaultHistoryFile({ repo, root, cluster }: SourceOptions, context: string, env = process.env): string {
  const folder = stateFolder(env);
  const kubeconfig = cluster?.kubeconfig ? resolve(cluster.kubeconfig) : env.KUBECONFIG;
  const filters = [cluster?.namespaces, cluster?.projects, cluster?.destinations].map((names) => names?.toSorted());
  const { context: entries, cluster: flagged, user } = cluster?.overrides ?? {};
  const others = [entries, flagged?.server, user?.as, user?.["as-groups"]].filter(Boolean);
  const estate = digest(JSON.stringify([kubeconfig, context, repo && resolve(repo), root, ...filters, ...others]));
  return resolve(folder, `${context.replace(/[^\w-]+/g, "-").slice(-40)}-${estate.slice(0, 12)}.db`);
}

/** Records an engine that watches a cluster. A snapshot, or Git alone, has no time to record. */
export async function recordHistory(engine: Engine, options: HistoryOptions): Promise<History | undefined> {
  const { history: file } = options;
  if (file === false || !engine.options.cluster || engine.options.snapshot !== undefined) return undefined;
  const [home] = engine.latest().estate.clusters.values();
  const history = openHistory({
    file: file === undefined ? defaultHistoryFile(engine.options, home?.origin ?? "cluster") : resolve(file),
    ...boundsOf(options),
  });
  const seen = await history.seen();
  if (seen) engine.recall(seen);
  // The viewers are told first.
  engine.subscribe((analysed) => setImmediate(() => void history.record(analysed)));
  return history;
}
