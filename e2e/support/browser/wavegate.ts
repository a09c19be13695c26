import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { until } from "../cluster/control-plane-admin";

export const CLI = resolve(process.env.WAVEGATE_DIST ?? "dist", "wavegate.mjs");

/**
 * Runs the built CLI's `serve` or `demo` on loopback, with no way to the user's kubeconfig, cache or history, and
 * waits until it has read everything. Give the `port` of an earlier run to restart it.
 */
export async function startWavegate(command: string[], { port = 0, env = {} } = {}) {
  const home = mkdtempSync(join(tmpdir(), "wavegate-browser-"));
  const child = spawn(process.execPath, [CLI, ...command, "--port", String(port)], {
    env: {
      ...process.env,
      KUBECONFIG: join(home, "none"),
      WAVEGATE_CACHE_DIR: home,
      WAVEGATE_STATE_DIR: join(home, "state"),
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));

  /** Gives the exit status, or the signal that ended it. */
  async function stop() {
    child.kill("SIGTERM");
    const [status, signal] = await exited;
    rmSync(home, { recursive: true, force: true });
    return status ?? signal;
  }

  try {
    const url = await until("Wavegate to be ready", async () => {
      if (child.exitCode !== null) throw new Error(`Wavegate ended: ${output}`);
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0];
      return address && (await fetch(`${address}/readyz`)).ok ? address : "";
    });
    return { url, port: Number(new URL(url).port), log: () => output, exited, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

const STOP_THE_CLOCK = "const now = Date.now(); Date.now = () => now;";

/** The demo at its first moment, for ever: its stories would otherwise move on under a slow test. */
export function startStillDemo() {
  const preload = `--import=data:text/javascript,${encodeURIComponent(STOP_THE_CLOCK)}`;
  return startWavegate(["demo"], { env: { NODE_OPTIONS: preload } });
}
