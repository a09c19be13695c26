import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Engine } from "@/server/engine/engine";
import { failureText } from "@/server/base/failure";
import type { HistoryOptions, SourceOptions } from "@/server/engine/options";
import { digest } from "@/server/base/disk-store";
import { boundsOf } from "./defaults";
import { History, type HistorySettings } from "./history";

/** SQLite is native, so a platform may lack it. Everything else then works without history. */
export async function openHistory(settings: HistorySettings): Promise<History> {
  const driver = await import("libsql").then(
    (loaded) => loaded.default,
    (error: unknown) => new Error(`SQLite (the libsql package) could not be loaded: ${failureText(error)}`),
  );
  return new History(driver, settings);
}

/** One file for each estate: the same cluster, seen through the same repository and filters. */
export function defaultHistoryFile({ repo, root, cluster }: SourceOptions, context: string, env = process.env): string {
  const folder = env.WAVEGATE_STATE_DIR || join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "wavegate");
  const kubeconfig = cluster?.kubeconfig ? resolve(cluster.kubeconfig) : env.KUBECONFIG;
  const filters = [cluster?.namespaces, cluster?.projects, cluster?.destinations].map((names) => names?.toSorted());
  const estate = digest(JSON.stringify([kubeconfig, context, repo && resolve(repo), root, ...filters]));
  return resolve(folder, `${context.replace(/[^\w-]+/g, "-").slice(-40)}-${estate.slice(0, 12)}.db`);
}

/** Records an engine that watches a cluster. A snapshot, or Git alone, has no time to record. */
export async function recordHistory(engine: Engine, options: HistoryOptions): Promise<History | undefined> {
  const { history: file } = options;
  if (file === false || !engine.options.cluster || engine.options.snapshot !== undefined) return undefined;
  const [home] = engine.latest().estate.clusters.values();
  const history = await openHistory({
    file: file === undefined ? defaultHistoryFile(engine.options, home?.origin ?? "cluster") : resolve(file),
    ...boundsOf(options),
  });
  const seen = history.seen();
  if (seen) engine.recall(seen);
  // The viewers are told first.
  engine.subscribe((moment) => setImmediate(() => history.record(moment)));
  return history;
}
