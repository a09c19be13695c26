import type { Command } from "commander";
import { announce, type ListenFlags, listenOptions, withListenFlags } from "./listen-flags";

export function addDemo(program: Command): void {
  const command = program.command("demo").description("open the dashboard on a bundled example, with no cluster");
  withListenFlags(command).option("--offline", "accepted for scripts; the demo never uses the network").action(run);
}

async function run(flags: ListenFlags): Promise<void> {
  const { serve } = await import("@/server/http/serve");
  await announce(await serve(listenOptions(flags), "demo"));
}
