import type { Command } from "commander";
import { oneLine } from "@/lib/base/escape";
import { countOf } from "@/lib/model/message";
import { type OutputFlags, outputOption, tell } from "./output";
import { endProgress } from "./progress";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

const DEFAULT_FILE = "wavegate-snapshot.json";

const EXAMPLES = `
Without --output it goes to standard output, or from a terminal to ${DEFAULT_FILE}.

Example:
  wavegate snapshot --context prod --output prod.json
  wavegate serve --snapshot prod.json`;

export function addSnapshot(program: Command): void {
  const command = program
    .command("snapshot")
    .description("save the cluster state that the analysis reads, free of secrets, to one file")
    .argument("[repo]", "a working folder, whose kinds and health checks are then covered too")
    .addOption(outputOption());
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(repo: string | undefined, flags: SourceFlags & OutputFlags): Promise<void> {
  const { loadEstates } = await import("@/server/engine/load-estates");
  const { writeSnapshot } = await import("@/server/sources/snapshot/write-snapshot");
  const [estate] = await loadEstates(sourceOptions(repo, flags, "always"));
  if (!estate) throw new Error("Nothing was read.");
  const named = flags.output ?? (process.stdout.isTTY ? DEFAULT_FILE : "-");
  endProgress();
  const gaps = await writeSnapshot(named === "-" ? process.stdout : named, estate.clusters, estate.now);
  for (const { cluster, kind, reason } of gaps)
    tell(oneLine(`Not read: ${kind ?? "anything"} on ${cluster}: ${reason}`));
  if (named !== "-") tell(oneLine(`Saved ${countOf(estate.clusters.size, "cluster")} to ${named}.`));
}
