import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { admit } from "@/server/cluster/admit";
import { writeSnapshot } from "@/server/snapshot/write-snapshot";
import { scaleEstate, type EstateSize } from "./scale-estate";
import { CLI } from "./scale-server";

const REPORT_PEAK = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))`;

async function writeEstate(file: string, size: EstateSize): Promise<void> {
  const objects = Array.from(scaleEstate(size), (object) => admit(object, undefined));
  const cluster = clusterFromObjects(objects, Date.now());
  await writeSnapshot(file, new Map([[cluster.id, cluster]]), Date.now());
}

/** The time and peak memory of `wavegate check` on a snapshot of the estate. */
export async function checkSnapshot(folder: string, size: EstateSize): Promise<{ ms: number; kilobytes: number }> {
  const file = join(folder, "snapshot.json");
  await writeEstate(file, size);
  const hook = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const args = [hook, CLI, "check", "--snapshot", file, "--offline", "--cache-dir", folder];
  const startedAt = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw new Error(`wavegate check failed: ${stderr}`);
  return { ms: performance.now() - startedAt, kilobytes: Number(/peak (\d+)/.exec(stderr)?.[1]) };
}
