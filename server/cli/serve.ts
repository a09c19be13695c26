import { type Command, InvalidArgumentError } from "commander";
import { isLoopback } from "@/server/base/addresses";
import type { HistoryOptions } from "@/server/engine/options";
import { DEFAULT_HISTORY_DAYS, DEFAULT_HISTORY_MB } from "@/server/features/history/defaults";
import { announce, type ListenFlags, listenOptions, withListenFlags } from "./listen-flags";
import { tell } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

const EXAMPLES = `
Examples:
  wavegate serve                    the current context, and the Git sources that its units name
  wavegate serve .                  this repository alone, redrawn as you save
  wavegate serve . --context prod   this repository against a cluster`;

function positiveNumber(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value) || Number(value) === 0)
    throw new InvalidArgumentError("It must be a number above 0.");
  return Number(value);
}

function withHistoryFlags(command: Command): Command {
  return command
    .optionsGroup("History of a live cluster:")
    .option("--history <file>", "where to record (default: a file in $WAVEGATE_STATE_DIR or ~/.local/state/wavegate)")
    .option("--no-history", "record nothing")
    .option("--history-days <number>", "forget what is older", positiveNumber, DEFAULT_HISTORY_DAYS)
    .option("--history-mb <number>", "forget the oldest beyond this size", positiveNumber, DEFAULT_HISTORY_MB);
}

export function addServe(program: Command): void {
  const command = program.command("serve").description("open the dashboard").argument("[repo]", "a working folder");
  withSourceFlags(withHistoryFlags(withListenFlags(command)))
    .addHelpText("after", EXAMPLES)
    .action(run);
}

/** Behind a proxy, it may well listen on loopback. */
function isShared({ host, publicHost, trustedProxy, access }: ListenFlags): boolean {
  return (host !== undefined && !isLoopback(host)) || Boolean(publicHost ?? trustedProxy ?? access);
}

async function run(repo: string | undefined, flags: SourceFlags & ListenFlags & HistoryOptions): Promise<void> {
  const source = sourceOptions(repo, flags, "default");
  const { serve } = await import("@/server/http/serve");
  const { history, historyDays, historyMb } = flags;
  // The page shows what is being read.
  await announce(
    await serve(listenOptions(flags), { ...source, history, historyDays, historyMb, onProgress: undefined }),
  );
  if (isShared(flags) && !source.offline && !source.allowHosts)
    tell("Manifests may make Wavegate fetch from any public host. Limit that with --allow-host.");
}
