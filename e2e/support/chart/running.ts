import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { until } from "../cluster/control-plane";

/** Runs a `serve` or `demo` command on loopback until it is ready. It is stopped when the test ends, if not before. */
export async function startServing([program, ...args], env, cwd = undefined) {
  const child = spawn(program, [...args, "--host=127.0.0.1", "--port=0"], { env, cwd });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const stop = () => (child.kill("SIGTERM"), exited.then(([status]) => status));
  onTestFinished(stop);
  const url = await until("Wavegate to be ready", async () => {
    if (child.exitCode !== null) throw new Error(`Wavegate ended: ${output}`);
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0];
    return address && (await fetch(`${address}/readyz`)).ok && address;
  });
  const get = (path, headers = {}) => fetch(url + path, { headers });
  return { get, stop, json: async (route, headers) => (await get(`/api/v1/${route}`, headers)).json() };
}
