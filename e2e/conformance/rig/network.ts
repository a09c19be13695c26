import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

export function hasOnlyLoopback(): boolean {
  return Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal));
}

/**
 * Runs this command again in a network namespace, and gives its exit status. Argo CD's controller has no flag that
 * keeps its metrics port to loopback, and in there nothing can reach it or be reached.
 */
export function rerunIsolated(): number {
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const script = 'ip link set lo up && exec "$@"';
  const { status, error } = spawnSync("unshare", ["--map-root-user", "--net", "sh", "-c", script, "sh", ...command], {
    stdio: "inherit",
  });
  if (error) throw new Error(`The suite needs Linux, with unshare and ip: ${error.message}`);
  return status ?? 1;
}
