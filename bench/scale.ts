import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KubeObject } from "@/lib/model/kube";
import { startControlPlane, type ControlPlane } from "@/e2e/support/cluster/control-plane";
import { adminClient } from "@/e2e/support/cluster/control-plane-admin";
import type { Row } from "./row";
import { poolOf } from "./scale-changes";
import { churnTargets, startChurn } from "./scale-churn";
import { listAll, populate } from "./scale-cluster";
import { COMPANY, scaleEstate } from "./scale-estate";
import { keepingUp, soaking } from "./scale-phases";
import { startServer } from "./scale-server";
import { openProbe } from "./scale-viewers";

const CHANGES_PER_SECOND = 200;
/** The first view is timed this often, each time beside a listing of its own. */
const STARTS = 3;

/** With Wavegate's own account, which the API server authorises, queues and audits in the same way. */
async function timeListing(plane: ControlPlane, objects: KubeObject[]): Promise<number> {
  const ca = readFileSync(plane.caFile);
  const client = adminClient(plane.url, () => ca, plane.token);
  const startedAt = performance.now();
  await listAll(client, objects).finally(client.close);
  return performance.now() - startedAt;
}

async function starting(plane: ControlPlane, objects: KubeObject[], folder: string): Promise<Row[]> {
  const runs: { listMs: number; partialMs: number; ratio: number }[] = [];
  // The first list of a custom kind sets up its storage, which neither side should pay for.
  await timeListing(plane, objects);
  while (runs.length < STARTS) {
    const listMs = await timeListing(plane, objects);
    const server = await startServer(plane.kubeconfig, mkdtempSync(join(folder, "start-")));
    const { partialMs, completeMs, units } = await server.firstViews().finally(server.stop);
    if (units < COMPANY.applications) throw new Error(`Only ${units} of ${COMPANY.applications} units are shown.`);
    runs.push({ listMs, partialMs, ratio: completeMs / listMs });
  }
  const median = (figure: keyof (typeof runs)[0]) =>
    runs.map((run) => run[figure]).sort((a, b) => a - b)[STARTS >> 1] ?? NaN;
  return [
    { name: "Listing the objects", value: median("listMs") / 1000, unit: "s" },
    { name: "First partial view", value: median("partialMs") / 1000, target: 2, unit: "s" },
    { name: "First complete view, against listing", value: median("ratio"), target: 2, unit: "×" },
  ];
}

async function running(
  plane: ControlPlane,
  objects: KubeObject[],
  folder: string,
  soakSeconds: number,
): Promise<Row[]> {
  const probe = objects.findLast(({ apiVersion }) => apiVersion.includes(".example.com"));
  const application = objects.findLast(({ metadata }) => metadata.name === probe?.metadata.namespace);
  if (!probe || !application) throw new Error("The estate is too small to hold a custom resource.");
  // The churn leaves these alone, so it never puts a moved wave back.
  const others = ["operator", "parent"].flatMap((pool) => objects.find((object) => poolOf(object) === pool) ?? []);
  const targets = await churnTargets(plane, objects, application.metadata.name);
  const server = await startServer(plane.kubeconfig, folder);
  try {
    await server.firstViews();
    const page = await openProbe(server.url, plane, probe);
    const churn = startChurn(plane, targets, CHANGES_PER_SECOND);
    try {
      const rows = await keepingUp(plane, server, page);
      churn.startDeploying();
      rows.push(...(await soaking(plane, server, page, [application, ...others], soakSeconds)));
      return [
        { name: "Changes sent", value: churn.rate(), unit: "/s" },
        ...rows,
        { name: "Peak resident memory", value: server.peakMb(), target: 600, unit: "MB" },
      ];
    } finally {
      await Promise.all([churn.stop(), page.close()]);
    }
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
    return [...(await starting(plane, objects, folder)), ...(await running(plane, objects, folder, soakSeconds))];
  } finally {
    await plane.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
