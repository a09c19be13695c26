import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Config, RootConfig } from "@/lib/model/config";
import { loadConfig } from "@/server/sources/config/load-config";
import type { RenderOptions } from "@/server/sources/render/options";
import type { SourceOptions } from "./options";

const absolute = (paths: Record<string, string> = {}) =>
  Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, resolve(path)]));

/** `wavegate.yaml`, with the flags laid over it. */
export async function configFor(options: SourceOptions): Promise<Config> {
  const config = await loadConfig(options.repo, options.config);
  return {
    ...config,
    repos: { ...config.repos, ...absolute(options.repos) },
    charts: { ...config.charts, ...absolute(options.charts) },
    argocdVersion: options.argocdVersion ?? config.argocdVersion,
    hasTenants: options.hasTenants,
  };
}

/**
 * A file is looked for from the current folder, then from the repository's. One inside the repository is named from
 * there, so that another revision has its own.
 */
function valuesPath(file: string, repo: string): string {
  if (!existsSync(file)) return file;
  const inRepo = relative(repo, file);
  return inRepo.startsWith("..") || isAbsolute(inRepo) ? resolve(file) : inRepo.split(sep).join("/");
}

/** `--root` may name roots of the configuration. Without it, the chart flags are for those, else for the folder. */
function rootsFor(options: SourceOptions, config: Config): RootConfig[] | undefined {
  const { repo = ".", root, values = [], set = [], releaseName } = options;
  if (root === undefined && !values.length && !set.length && releaseName === undefined) return undefined;
  const configured = config.roots.filter(({ name, path }) => root === undefined || root === (name ?? path));
  const roots: RootConfig[] = configured.length ? configured : [{ path: root ?? "." }];
  return roots.map((each) => ({
    ...each,
    values: [...(each.values ?? []), ...values.map((file) => valuesPath(file, repo))],
    set: [...(each.set ?? []), ...set],
    releaseName: releaseName ?? each.releaseName,
  }));
}

export function renderOptionsFor(options: SourceOptions, config: Config): RenderOptions {
  const { repo, revision, overlay, offline, allowHosts } = options;
  const folder = repo === undefined ? undefined : resolve(repo);
  return { folder, revision, overlay, roots: rootsFor(options, config), config, offline, allowedHosts: allowHosts };
}
