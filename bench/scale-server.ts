import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { EstateView } from "@/lib/view/views";
import { until } from "@/e2e/support/cluster/control-plane-admin";
import { CLI } from "./timed-node";

const TICKS_PER_SECOND = 100;
const PATIENCE_MS = 900_000;

/** The built `wavegate serve`, timed from its start, and measured through Linux's /proc. */
export async function startServer(kubeconfig: string, folder: string) {
  const startedAt = performance.now();
  const args = [CLI, "serve", "--kubeconfig", kubeconfig, "--offline", "--port", "0", "--cache-dir", folder];
  args.push("--history", join(folder, "history.db"));
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
  const url = await until("the server's address", () => {
    if (child.exitCode !== null) throw new Error(`wavegate serve ended: ${output}`);
    return /http:\/\/[\d.:]+/.exec(output)?.[0];
  });
  const estate = async () => (await (await fetch(`${url}/api/v1/estate`)).json()) as EstateView;
  const proc = (file: string) => readFileSync(`/proc/${child.pid}/${file}`, "utf8");
  const megabytes = (field: string) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(proc("status"))?.[1]) / 1024;

  return {
    url,
    /** Milliseconds from the start to the first view, and to the first complete one. */
    async firstViews() {
      await estate();
      const partialMs = performance.now() - startedAt;
      await until("a complete view", async () => (await fetch(`${url}/readyz`)).ok, PATIENCE_MS);
      const { units } = await estate();
      return { partialMs, completeMs: performance.now() - startedAt, units: units.length };
    },
    cpuSeconds() {
      const [user, system] = proc("stat").split(") ")[1]?.split(" ").slice(11, 13) ?? [];
      return (Number(user) + Number(system)) / TICKS_PER_SECOND;
    },
    residentMb: () => megabytes("VmRSS"),
    peakMb: () => megabytes("VmHWM"),
    async stop() {
      child.kill("SIGTERM");
      await exited;
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
