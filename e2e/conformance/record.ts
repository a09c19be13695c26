/* Chooses estates, runs them, fixes those that failed, and runs those again. */
import { join } from "node:path";
import type { FixKind } from "@/lib/model/fix";
import { groupBy } from "@/lib/base/collections";
import type { ControllerName } from "@/lib/model/unit";
import type { Renderer } from "@/server/sources/render/renderer";
import { generatePlan } from "./estates/generate";
import type { Plan } from "./estates/plan";
import { digestOf, writeRepository } from "./estates/repository";
import { hasFailed } from "./figures";
import { predict, repair, type Repair } from "./predict";
import type { Driver } from "./rig/driver";
import { runBatch, type Entry } from "./rig/run-batch";
import type { Run, Trace } from "./trace";

export interface Recording {
  controller: ControllerName;
  driver: Driver;
  folder: string;
  renderer: Renderer;
  /** How many estates run at once. */
  batchSize: number;
}

const REPAIRS_OF_A_KIND = 4;

async function entryFor({ folder, renderer }: Recording, plan: Plan, patch?: string): Promise<Entry> {
  const repository = writeRepository(join(folder, patch ? "patched" : "generated"), plan, patch);
  return { plan, repository, prediction: await predict(repository, renderer) };
}

/** The first seeds that give each verdict its third. */
export async function balancedSeeds(recording: Recording, estates: number): Promise<number[]> {
  const wanted = new Map(["guaranteed", "race", "deadlock"].map((verdict) => [verdict, Math.ceil(estates / 3)]));
  const seeds: number[] = [];
  for (let seed = 1; seeds.length < estates; seed++) {
    const { verdict } = (await entryFor(recording, generatePlan(recording.controller, seed))).prediction;
    const left = wanted.get(verdict) ?? 0;
    wanted.set(verdict, left - 1);
    if (left > 0) seeds.push(seed);
  }
  return seeds;
}

async function runAll({ driver, batchSize }: Recording, entries: readonly Entry[]): Promise<Map<string, Run>> {
  const runs = new Map<string, Run>();
  for (const alike of groupBy(entries, ({ repository }) => driver.settingsOf(repository)).values()) {
    const batches = Math.ceil(alike.length / batchSize);
    for (const batch of groupBy(alike, (entry) => alike.indexOf(entry) % batches).values()) {
      console.log(`Running ${batch.map(({ plan }) => plan.id).join(" ")}`);
      for (const [id, run] of await runBatch(driver, batch)) runs.set(id, run);
    }
  }
  return runs;
}

/** The patches for the first few failed runs of each kind of fix. */
async function chooseRepairs({ renderer }: Recording, failed: readonly Entry[]): Promise<Map<Plan, Repair>> {
  const chosen = new Map<Plan, Repair>();
  const countOf = (kind: FixKind) => [...chosen.values()].filter(({ kinds }) => kinds.includes(kind)).length;
  for (const { plan, repository } of failed) {
    const found = await repair(repository, renderer);
    if (found?.kinds.some((kind) => countOf(kind) < REPAIRS_OF_A_KIND)) chosen.set(plan, found);
  }
  return chosen;
}

export async function record(recording: Recording, seeds: readonly number[]): Promise<Trace[]> {
  const entries: Entry[] = [];
  for (const seed of seeds) entries.push(await entryFor(recording, generatePlan(recording.controller, seed)));
  const runs = await runAll(recording, entries);
  const failed = entries.filter(({ plan }) => [runs.get(plan.id)].some((run) => run && hasFailed(run)));
  const repairs = await chooseRepairs(recording, failed);
  const patched: Entry[] = [];
  for (const [plan, { patch }] of repairs) patched.push(await entryFor(recording, plan, patch));
  const reruns = await runAll(recording, patched);
  return entries.flatMap(({ plan }) => {
    const [run, fix, rerun] = [runs.get(plan.id), repairs.get(plan), reruns.get(plan.id)];
    return run ? [{ plan, digest: digestOf(plan), ...run, repaired: fix && rerun && { ...fix, ...rerun } }] : [];
  });
}
