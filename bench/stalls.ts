import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "@/e2e/support/cluster/control-plane-admin";
import type { Row } from "./row";
import { COMPANY, scaleEstate } from "./scale-estate";
import { CLI } from "./timed-node";

const SECONDS = 30;
const PATIENCE_MS = 300_000;

/** The pattern backtracks for a large part of a second on each real Deployment. */
const SLOW_SCRIPT = `
  if obj.spec ~= nil and obj.spec.selector ~= nil then string.find(string.rep("a", 100), ".-.-.-.-b") end
  return { status = "Healthy" }`;

function dumpWith(deadHost: string): string {
  const metadata = (name: string) => ({ name, namespace: "argocd" });
  const data = {
    "resource.customizations.health.apps_Deployment": SLOW_SCRIPT,
    "resource.customizations.useOpenLibs.apps_Deployment": "true",
  };
  const spec = {
    project: "default",
    source: { repoURL: `http://${deadHost}/estate.git`, path: "apps", targetRevision: "main" },
    destination: { server: "https://kubernetes.default.svc", namespace: "apps" },
  };
  const items = [
    ...scaleEstate(COMPANY),
    { apiVersion: "v1", kind: "ConfigMap", metadata: metadata("argocd-cm"), data },
    { apiVersion: "argoproj.io/v1alpha1", kind: "Application", metadata: metadata("dead-host"), spec },
  ];
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}

/** Asks ten times a second until `isOver`, and gives the longest wait. */
async function slowest(url: string, isOver: () => boolean): Promise<number> {
  let longest = 0;
  while (!isOver()) {
    const startedAt = performance.now();
    const response = await fetch(url);
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    longest = Math.max(longest, performance.now() - startedAt);
    await sleep(100);
  }
  return longest;
}

async function measure(url: string, wasHostCalled: () => boolean): Promise<Row[]> {
  await until("a complete view", async () => (await fetch(`${url}/readyz`)).ok, PATIENCE_MS);
  const rehearse = async () => {
    for (let round = 1, endsAt = performance.now() + SECONDS * 1000; performance.now() < endsAt; round++) {
      const response = await fetch(`${url}/api/v1/rehearsal?slow=operator0=${round}m`);
      const body = await response.text();
      if (!response.ok) throw new Error(`The rehearsal was refused: ${body}`);
    }
  };
  let isOver = false;
  const [health, unit] = await Promise.all([
    slowest(`${url}/healthz`, () => isOver),
    slowest(`${url}/api/v1/unit?id=Application/argocd/operator0`, () => isOver),
    rehearse().finally(() => (isOver = true)),
  ]);
  if (!wasHostCalled()) throw new Error("Wavegate never called the dead Git host.");
  return [
    {
      name: "Slowest /healthz, beside a slow script, a rehearsal and a dead Git host",
      value: health,
      target: 200,
      unit: "ms",
    },
    { name: "Slowest answer about a unit, beside the same", value: unit, unit: "ms" },
  ];
}

/** The built `wavegate serve` on a dump of the large estate. Needs a full build. */
export async function benchStalls(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-stalls-"));
  const sockets: Socket[] = [];
  const deadHost = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(deadHost.listen(0, "127.0.0.1"), "listening");
  const dump = join(folder, "dump.json");
  writeFileSync(dump, dumpWith(`127.0.0.1:${(deadHost.address() as AddressInfo).port}`));
  const flags = ["--snapshot", dump, "--allow-host", "127.0.0.1", "--port", "0", "--cache-dir", folder];
  const child = spawn(process.execPath, [CLI, "serve", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  let output = "";
  child.stdout.on("data", (chunk: Buffer) => (output += chunk.toString()));
  try {
    const url = await until("the server's address", () => /http:\/\/[\d.:]+/.exec(output)?.[0], PATIENCE_MS);
    return await measure(url, () => sockets.length > 0);
  } finally {
    child.kill("SIGTERM");
    await exited;
    for (const socket of sockets) socket.destroy();
    deadHost.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
