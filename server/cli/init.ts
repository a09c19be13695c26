import { realpath, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Command } from "commander";
import type { Estate } from "@/lib/model/estate";
import { makePrivateFolder } from "@/server/base/private-folder";
import type { SourceOptions } from "@/server/engine/options";
import { emit } from "./output";
import { type SourceFlags, sourceOptions, withRepositoryFlags } from "./source-flags";

const EXAMPLES = `
It prints, and writes nothing. Roots, values and stand-ins that you pass as flags go into the file.

Example:
  wavegate init > wavegate.yaml`;

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("print a wavegate.yaml with the roots, stand-ins and bootstrap that were found")
    .argument("[repo]", "a working folder (default: the current one)");
  withRepositoryFlags(command).addHelpText("after", EXAMPLES).action(run);
}

const renderingsOf = (estates: readonly Estate[]) => estates.flatMap(({ rendering }) => rendering ?? []);

const relativeTo = (folder: string, standIns: Record<string, string>) =>
  Object.fromEntries(Object.entries(standIns).map(([key, path]) => [key, relative(folder, path) || "."]));

async function withConfig<T>(
  text: string,
  options: SourceOptions,
  use: (options: SourceOptions) => Promise<T>,
): Promise<T> {
  const folder = makePrivateFolder();
  try {
    const config = join(folder, "wavegate.yaml");
    await writeFile(config, text);
    return await use({
      ...options,
      config,
      root: undefined,
      values: undefined,
      set: undefined,
      releaseName: undefined,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function run(repo: string | undefined, flags: SourceFlags): Promise<void> {
  const [
    { loadEstates, rendererFor },
    { configFor },
    { analyze },
    { proposedRoots },
    { mirrorsOf },
    { starterConfig },
  ] = await Promise.all([
    import("@/server/engine/load-estates"),
    import("@/server/engine/render-options"),
    import("@/lib/analysis/analyze"),
    import("@/lib/features/config/starter/roots"),
    import("@/lib/features/config/starter/stand-ins"),
    import("@/lib/features/config/starter/starter-config"),
  ]);
  const { repositoryRoot } = await import("@/server/sources/render/fetch/working-folder");
  const options = sourceOptions(repo, flags);
  const renderer = rendererFor(options);
  const config = await configFor(options);
  const first = renderingsOf(await loadEstates(options, renderer));
  const folder = await realpath(repo ?? ".");
  const top = await repositoryRoot(folder, config);
  const roots = proposedRoots(first);
  const repos = { ...Object.fromEntries(mirrorsOf(first).map((url) => [url, top])), ...config.repos };
  const { charts } = config;
  // Values and stand-ins open up units that the first reading could not see, and those have wants of their own.
  const draft = starterConfig({ roots, repos, charts, renderings: [], supplies: [] });
  const estates = await withConfig(draft, options, (drafted) => loadEstates(drafted, renderer));
  const supplies = estates.flatMap((estate) =>
    analyze(estate).findings.flatMap(({ mayBeSupplied }) => mayBeSupplied ?? []),
  );
  const standIns = { repos: relativeTo(folder, repos), charts: relativeTo(folder, charts) };
  await emit(starterConfig({ roots, ...standIns, renderings: renderingsOf(estates), supplies }), {});
}
