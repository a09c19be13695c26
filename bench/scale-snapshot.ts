import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOME_CLUSTER, kindKeyOf } from "@/lib/model/ref";
import { judgeAndRedact } from "@/server/sources/cluster/judge-and-redact";
import { ClusterStore } from "@/server/sources/cluster/store";
import { writeSnapshot } from "@/server/sources/snapshot/write-snapshot";
import type { Row } from "./row";
import { COMPANY, scaleEstate } from "./scale-estate";
import { CLI, timedNode, type Cost } from "./timed-node";

async function writeEstate(file: string, times: number): Promise<void> {
  const { applications, resources, crds } = COMPANY;
  const size = { applications: applications * times, resources: resources * times, crds: crds * times };
  const store = new ClusterStore("bench", () => {});
  for (const object of scaleEstate(size)) {
    store.put(kindKeyOf(object), judgeAndRedact(object, undefined));
    store.setCoverage(kindKeyOf(object), { state: "listed" });
  }
  await writeSnapshot(file, new Map([[HOME_CLUSTER, store.state(HOME_CLUSTER)]]), Date.now());
}

async function checkSnapshot(times: number): Promise<Cost> {
  const folder = mkdtempSync(join(tmpdir(), "wavegate-bench-"));
  const file = join(folder, "snapshot.json");
  try {
    await writeEstate(file, times);
    return timedNode([CLI, "check", "--snapshot", file, "--offline", "--cache-dir", folder]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `wavegate check` on a snapshot of the estate, and on one of ten times its size. */
export async function benchSnapshots(): Promise<Row[]> {
  const [usual, tenfold] = [await checkSnapshot(1), await checkSnapshot(10)];
  const name = "Ten times the estate from a snapshot";
  return [
    { name: "check of a snapshot of 50,000 resources", value: usual.ms / 1000, unit: "s" },
    { name: `${name}, time`, value: tenfold.ms / usual.ms, target: 12, unit: "×" },
    { name: `${name}, memory`, value: tenfold.megabytes / usual.megabytes, target: 12, unit: "×" },
  ];
}
