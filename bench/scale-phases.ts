import { setTimeout as sleep } from "node:timers/promises";
import type { UnitView } from "@/lib/view/views";
import { itemsAt, type KubeObject } from "@/lib/model/kube";
import { refOf, unitId } from "@/lib/model/ref";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";
import { until } from "@/e2e/support/cluster/control-plane-admin";
import type { Row } from "./row";
import { withMovedWave } from "./scale-changes";
import { setStatus, type Plane } from "./scale-cluster";
import type { Server } from "./scale-server";
import { connectViewers, type Probe } from "./scale-viewers";

const VIEWERS = 200;
/** Of the time from event to pixel. */
const SAMPLES = 150;
/** A wave moves this often, or more often in a soak that is too short for ten moves. */
const MOVE_EVERY_MS = 30_000;
const PATIENCE_MS = 300_000;

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

const pixelRow = (condition: string, latencies: number[]): Row => ({
  name: `Event to pixel, p95${condition}`,
  value: percentile(latencies, 0.95),
  target: 400,
  unit: "ms",
});

/** Gives the way to read the cores that the server has used since. */
function cpuMeter(server: Server): () => number {
  const [before, startedAt] = [server.cpuSeconds(), performance.now()];
  return () => (server.cpuSeconds() - before) / ((performance.now() - startedAt) / 1000);
}

/** Watches are renewed and the connection is probed on timers, whoever is looking. */
const reads = (plane: ControlPlane) =>
  plane.audit().filter(({ verb, resource }) => resource && verb !== "watch").length;

/** While statuses change: with one viewer, and then with many. */
export async function keepingUp(plane: ControlPlane, server: Server, page: Probe): Promise<Row[]> {
  const readsBefore = reads(plane);
  const cores = cpuMeter(server);
  const alone = await page.latencies(SAMPLES);
  const coresAlone = cores();
  const disconnect = await connectViewers(server.url, VIEWERS);
  const crowded = await page.latencies(SAMPLES).finally(disconnect);
  const added = reads(plane) - readsBefore;
  return [
    { name: "CPU while keeping up", value: coresAlone, target: 0.5, unit: "cores" },
    pixelRow("", alone),
    pixelRow(`, with ${VIEWERS} viewers, one stalled`, crowded),
    { name: `Reads of the API server added by ${VIEWERS} viewers`, value: added, target: 0, unit: "requests" },
  ];
}

/** Seconds until a wave that has moved in an Application's inventory is served. */
async function timeMovedWave(plane: Plane, server: Server, application: KubeObject, wave: number): Promise<number> {
  await setStatus(plane, application, { resources: itemsAt(withMovedWave(application, wave), "status", "resources") });
  const startedAt = performance.now();
  const url = `${server.url}/api/v1/unit?id=${unitId(refOf(application))}`;
  const isShown = async () =>
    ((await (await fetch(url)).json()) as UnitView).unit.waves.some((one) => one.wave === wave);
  await until("the moved wave", isShown, PATIENCE_MS);
  return (performance.now() - startedAt) / 1000;
}

/** While deployments go on as well. Now and then a wave moves, in each of `applications` by turns. */
export async function soaking(plane: Plane, server: Server, page: Probe, applications: KubeObject[], seconds: number) {
  const cores = cpuMeter(server);
  const endsAt = performance.now() + seconds * 1000;
  async function sampled(take: () => Promise<number | number[]>): Promise<number[]> {
    const samples: number[] = [];
    while (performance.now() < endsAt) samples.push(...[await take()].flat());
    return samples;
  }
  let moves = 0;
  async function moveWave(): Promise<number[]> {
    await sleep(Math.min(MOVE_EVERY_MS, seconds * 100));
    const application = applications[moves++ % applications.length];
    return application ? [await timeMovedWave(plane, server, application, 10 + moves)] : [];
  }
  const [resident, latencies, lags] = await Promise.all([
    sampled(() => sleep(1000).then(server.residentMb)),
    sampled(() => page.latencies(1)),
    sampled(moveWave),
  ]);
  const quarter = (index: number) =>
    percentile(resident.slice((resident.length * index) / 4, (resident.length * (index + 1)) / 4), 0.5);
  const condition = ", with a deployment each second";
  return [
    { name: `CPU${condition}`, value: cores(), target: 0.5, unit: "cores" },
    pixelRow(condition, latencies),
    { name: `A moved wave is shown, p95${condition}`, value: percentile(lags, 0.95), target: 2, unit: "s" },
    { name: `Resident memory, last quarter of ${seconds} s`, value: quarter(3), target: 600, unit: "MB" },
    {
      name: `Resident memory, last against second quarter of ${seconds} s`,
      value: quarter(3) / quarter(1),
      target: 1.1,
      unit: "×",
    },
  ] satisfies Row[];
}
