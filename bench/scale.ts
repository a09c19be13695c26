import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubeObject } from "@/lib/model/kube";
import { startControlPlane } from "@/server/testing/control-plane";
import type { Row } from "./row";
import { listAll, populate, startChurn, type Plane } from "./scale-cluster";
import { COMPANY, scaleEstate } from "./scale-estate";
import { startServer, type Server } from "./scale-server";
import { connectViewers, openProbe } from "./scale-viewers";

const CHANGES_PER_SECOND = 200;
const VIEWERS = 200;
/** Of the time from event to pixel. */
const SAMPLES = 60;

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

async function soak(server: Server, seconds: number): Promise<Row[]> {
  const [cpuBefore, startedAt] = [server.cpuSeconds(), performance.now()];
  const resident: number[] = [];
  for (let second = 0; second < seconds; second++) resident.push(await sleep(1000).then(server.residentMb));
  const cores = (server.cpuSeconds() - cpuBefore) / ((performance.now() - startedAt) / 1000);
  const quarter = (index: number) =>
    percentile(resident.slice((seconds * index) / 4, (seconds * (index + 1)) / 4), 0.5);
  return [
    { name: "CPU while keeping up", value: cores, target: 0.5, unit: "cores" },
    {
      name: `Resident memory, last against second quarter of ${seconds} s`,
      value: quarter(3) / quarter(1),
      target: 1.1,
      unit: "×",
    },
  ];
}

/** Watches are renewed and the connection is probed on timers, whoever is looking. */
const reads = (plane: Plane) => plane.audit().filter(({ verb, resource }) => resource && verb !== "watch").length;

async function underChurn(server: Server, plane: Plane, probe: KubeObject, soakSeconds: number): Promise<Row[]> {
  const page = await openProbe(server.url, plane, probe);
  try {
    const alone = await page.latencies(SAMPLES);
    const soaked = await soak(server, soakSeconds);
    const readsBefore = reads(plane);
    const disconnect = await connectViewers(server.url, VIEWERS);
    const crowded = await page.latencies(SAMPLES).finally(disconnect);
    const crowd = `${VIEWERS} viewers`;
    return [
      { name: "Event to pixel, p95", value: percentile(alone, 0.95), target: 500, unit: "ms" },
      ...soaked,
      {
        name: `Event to pixel, p95, with ${crowd}, one stalled`,
        value: percentile(crowded, 0.95),
        target: 500,
        unit: "ms",
      },
      {
        name: `Reads of the API server added by ${crowd}`,
        value: reads(plane) - readsBefore,
        target: 0,
        unit: "requests",
      },
    ];
  } finally {
    await page.close();
  }
}

/** The figures of `wavegate serve` on a cluster that holds these objects. */
export async function measureLive(plane: Plane, objects: KubeObject[], folder: string, soakSeconds: number) {
  // The first list of a custom kind sets up its storage, which neither side should pay for.
  await listAll(plane, objects);
  const listedFrom = performance.now();
  await listAll(plane, objects);
  const listMs = performance.now() - listedFrom;

  const server = await startServer(plane.kubeconfig, folder);
  try {
    const { partialMs, completeMs, units } = await server.firstViews();
    if (units < COMPANY.applications) throw new Error(`Only ${units} of ${COMPANY.applications} units are shown.`);
    const probe = objects.findLast(({ apiVersion }) => apiVersion.includes(".example.com"));
    if (!probe) throw new Error("The estate is too small to hold a custom resource.");
    const stopChurn = startChurn(
      plane,
      objects.filter((object) => object !== probe),
      CHANGES_PER_SECOND,
    );
    const rows = await underChurn(server, plane, probe, soakSeconds).catch(async (error: unknown) => {
      await stopChurn();
      throw error;
    });
    return [
      { name: "Listing the objects", value: listMs / 1000, unit: "s" },
      { name: "First partial view", value: partialMs / 1000, target: 2, unit: "s" },
      { name: "First complete view, against listing", value: completeMs / listMs, target: 2, unit: "×" },
      { name: "Changes that the API server took", value: await stopChurn(), unit: "/s" },
      ...rows,
      { name: "Peak resident memory", value: server.peakMb(), target: 600, unit: "MB" },
    ] satisfies Row[];
  } finally {
    await server.stop();
  }
}

/** Needs Linux, a full build, and etcd, kube-apiserver and Chromium on PATH. */
export async function benchScale(soakSeconds: number): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-scale-"));
  const plane = await startControlPlane();
  try {
    const objects = [...scaleEstate(COMPANY)];
    await populate(plane, objects);
    return await measureLive(plane, objects, folder, soakSeconds);
  } finally {
    await plane.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
