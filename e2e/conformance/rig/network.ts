import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

function hasOnlyLoopback(): boolean {
  return Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal));
}

function rerunInNamespace(): number {
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const script = 'ip link set lo up && exec "$@"';
  const { status, error } = spawnSync("unshare", ["--map-root-user", "--net", "sh", "-c", script, "sh", ...command], {
    stdio: "inherit",
  });
  if (error) throw new Error(`The suite needs Linux, with unshare and ip: ${error.message}`);
  return status ?? 1;
}

/**
 * Runs a suite where there is only loopback, which may take running this command again in a network namespace. Argo CD,
 * OLM and cert-manager have ports that no flag keeps to loopback, and in there nothing can reach them or be reached.
 */
export async function runIsolated(suite: () => Promise<void>): Promise<void> {
  if (!hasOnlyLoopback()) return void (process.exitCode = rerunInNamespace());
  // Each program listens for the exit.
  process.setMaxListeners(0);
  // The servers are stopped on exit, which a signal alone would skip.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
  await suite();
}
