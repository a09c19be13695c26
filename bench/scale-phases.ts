import { setTimeout as sleep } from "node:timers/promises";
import type { UnitView } from "@/lib/view/views";
import type { KubeObject } from "@/lib/model/kube";
import { refOf, unitId } from "@/lib/model/ref";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";
import type { Row } from "./row";
import { patch, type Plane } from "./scale-cluster";
import type { Server } from "./scale-server";
import { connectViewers, type Probe } from "./scale-viewers";

const VIEWERS = 200;
/** Of the time from event to pixel. */
const SAMPLES = 150;

function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

const pixelRow = (condition: string, latencies: number[]): Row => ({
  name: `Event to pixel, p95${condition}`,
  value: percentile(latencies, 0.95),
  target: 500,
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

/** Seconds until a new label of an Application, which is a change of structure, is served. */
async function timeRelabelling(plane: Plane, server: Server, application: KubeObject): Promise<number> {
  const label = String(Date.now());
  await patch(plane, application, { metadata: { labels: { label } } });
  const startedAt = performance.now();
  const url = `${server.url}/api/v1/unit?id=${unitId(refOf(application))}`;
  while (((await (await fetch(url)).json()) as UnitView).unit.labels.label !== label) await sleep(500);
  return (performance.now() - startedAt) / 1000;
}

/** While deployments go on as well, so that there is always a new structure to build. */
export async function soaking(plane: Plane, server: Server, page: Probe, application: KubeObject, seconds: number) {
  const cores = cpuMeter(server);
  const endsAt = performance.now() + seconds * 1000;
  async function sampled(take: () => Promise<number | number[]>): Promise<number[]> {
    const samples: number[] = [];
    while (performance.now() < endsAt) samples.push(...[await take()].flat());
    return samples;
  }
  const [resident, latencies, lags] = await Promise.all([
    sampled(() => sleep(1000).then(server.residentMb)),
    sampled(() => page.latencies(1)),
    sampled(() => timeRelabelling(plane, server, application)),
  ]);
  const quarter = (index: number) =>
    percentile(resident.slice((resident.length * index) / 4, (resident.length * (index + 1)) / 4), 0.5);
  const condition = ", with a deployment each second";
  return [
    { name: `CPU${condition}`, value: cores(), target: 0.5, unit: "cores" },
    pixelRow(condition, latencies),
    { name: `A change of structure is shown, p95${condition}`, value: percentile(lags, 0.95), unit: "s" },
    {
      name: `Resident memory, last against second quarter of ${seconds} s`,
      value: quarter(3) / quarter(1),
      target: 1.1,
      unit: "×",
    },
  ] satisfies Row[];
}
