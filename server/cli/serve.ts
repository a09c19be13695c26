import type { Command } from "commander";
import { announce, type ListenFlags, listenOptions, withListenFlags } from "./listen-flags";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

const EXAMPLES = `
Examples:
  wavegate serve                    the current context, and the Git sources that its units name
  wavegate serve .                  this repository alone, redrawn as you save
  wavegate serve . --context prod   this repository against a cluster`;

export function addServe(program: Command): void {
  const command = program.command("serve").description("open the dashboard").argument("[repo]", "a working folder");
  withSourceFlags(withListenFlags(command)).addHelpText("after", EXAMPLES).action(run);
}

async function run(repo: string | undefined, flags: SourceFlags & ListenFlags): Promise<void> {
  const source = sourceOptions(repo, flags, "default");
  const { serve } = await import("@/server/http/serve");
  // The page shows what is being read.
  await announce(await serve({ ...source, ...listenOptions(flags), onProgress: undefined }));
}
