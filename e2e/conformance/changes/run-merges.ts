/* Many merges at once, on one control plane: they converge, are changed or torn down, and come to a stop. */
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startControlPlane, type ControlPlane } from "@/e2e/support/cluster/control-plane";
import { commitAll, initRepository, runGit, writeFiles } from "@/e2e/support/git/repository";
import { keyOfObject, object } from "../estates/objects";
import { planIdIn } from "../estates/plan";
import { manifestsIn } from "../rig/api";
import { startControllerManager } from "../rig/controller-manager";
import type { Driver, Program } from "../rig/driver";
import { startGitServer } from "../rig/git-server";
import { takeCensus, type Counted } from "./census";
import { filesOf } from "./files";
import type { Merge } from "./merge";
import { objectsOf } from "./objects";
import { standIn } from "./stand-ins";
import type { Outcome } from "./trace";

type Census = Awaited<ReturnType<typeof takeCensus>>;

const ROUND_MS = 3000;
/** Longer than two of the rounds in which the garbage collector finds new kinds, and than any wait for a retry. */
const STILL_MS = 75_000;
const LONGEST_PHASE_MS = 15 * 60_000;
const UNIT_KINDS = ["Application", "Kustomization", "HelmRelease"];

const unitsAmong = (objects: readonly Counted[]) => objects.filter(({ object }) => UNIT_KINDS.includes(object.kind));

class Batch {
  constructor(
    private readonly plane: ControlPlane,
    private readonly driver: Driver,
    private readonly programs: readonly Program[],
    private readonly merges: readonly Merge[],
    private readonly folder: string,
  ) {}

  async play(): Promise<Map<string, Outcome>> {
    for (const { id } of this.merges) await this.plane.apply([object("v1", "Namespace", id), ...this.#bootstrapOf(id)]);
    const before = await this.#watch((census) => this.merges.every((merge) => this.#hasConverged(merge, census)));
    const converged = this.merges.filter((merge) => this.#hasConverged(merge, before));
    for (const { id } of this.merges.filter((merge) => !converged.includes(merge)))
      console.error(`${id} did not converge`);
    for (const merge of converged) await this.#begin(merge);
    const after = await this.#watch(() => false);
    writeFileSync(join(this.folder, "objects.json"), JSON.stringify(Object.fromEntries(after), null, 1));
    return new Map(converged.map(({ id }) => [id, this.#outcome(before.get(id) ?? [], after.get(id) ?? [])]));
  }

  #bootstrapOf(id: string) {
    return manifestsIn(join(this.folder, id, "bootstrap"));
  }

  #hasConverged(merge: Merge, census: Census): boolean {
    const objects = census.get(merge.id) ?? [];
    const wanted = merge.before.parts.flatMap((part) => objectsOf(merge, part)).map(keyOfObject);
    const succeeded = unitsAmong(objects).filter(({ object }) => this.driver.stateOf(object).phase === "succeeded");
    return (
      succeeded.length === merge.before.units.length && wanted.every((key) => objects.some((each) => each.key === key))
    );
  }

  async #begin(merge: Merge): Promise<void> {
    const { id, after } = merge;
    if (!after) return this.plane.remove(this.#bootstrapOf(id).filter(({ kind }) => UNIT_KINDS.includes(kind)));
    const repository = join(this.folder, id);
    runGit(repository, ["rm", "--quiet", "-r", "."]);
    commitAll(writeFiles(repository, filesOf(merge, after)));
    await this.driver.announcePush(
      this.plane,
      ({ metadata }) => planIdIn(`${metadata.namespace} ${metadata.name}`) === id,
    );
  }

  /** Stands in until `isDone`, or until nothing new has been seen in any estate for a while. */
  async #watch(isDone: (census: Census) => boolean): Promise<Census> {
    const ids = this.merges.map(({ id }) => id);
    const seen = new Set<string>();
    for (
      let movedAt = Date.now(), deadline = movedAt + LONGEST_PHASE_MS;
      Date.now() < deadline;
      await sleep(ROUND_MS)
    ) {
      for (const program of this.programs) program.assertRunning();
      const census = await takeCensus(this.plane, ids);
      for (const id of ids) {
        const objects = census.get(id) ?? [];
        await standIn(this.plane, id, objects);
        // A retry goes through states that were seen before, which is no progress.
        const state = objects.map(({ key, object }) => [key, Boolean(object.metadata.deletionTimestamp)]);
        const marks = [JSON.stringify(state), ...this.#unfinished(objects).map((key) => `${key} unfinished`)];
        for (const mark of marks.map((text) => `${id} ${text}`))
          if (!seen.has(mark)) movedAt = (seen.add(mark), Date.now());
      }
      if (isDone(census) || Date.now() - movedAt > STILL_MS) return census;
    }
    throw new Error("The estates did not come to a stop");
  }

  #unfinished(objects: readonly Counted[]): string[] {
    return unitsAmong(objects)
      .filter(({ object }) => !object.metadata.deletionTimestamp && !this.driver.isAtRest(object))
      .map(({ key }) => key);
  }

  #outcome(before: readonly Counted[], after: readonly Counted[]): Outcome {
    const isDeleting = ({ object }: Counted) => Boolean(object.metadata.deletionTimestamp);
    const remaining = new Set(after.filter((each) => !isDeleting(each)).map(({ object }) => object.metadata.uid));
    const isKept = ({ object }: Counted) => remaining.has(object.metadata.uid);
    const keysOf = (objects: readonly Counted[]) => objects.map(({ key }) => key);
    return {
      kept: keysOf(before.filter(isKept)),
      deleted: keysOf(before.filter((each) => !isKept(each))),
      hanging: keysOf(after.filter(isDeleting)),
      unfinished: this.#unfinished(after),
    };
  }
}

/** Gives the outcome of each merge whose estate converged, by its id. Repositories and logs stay below `parent`. */
export async function runMerges(
  driver: Driver,
  merges: readonly Merge[],
  parent: string,
): Promise<Map<string, Outcome>> {
  const folder = mkdtempSync(join(parent, "batch-"));
  const repositories = merges.map((merge) => writeFiles(join(folder, merge.id), filesOf(merge, merge.before)));
  for (const repository of repositories) commitAll(initRepository(repository));
  const started: { stop(): unknown }[] = [];
  try {
    started.push(await startGitServer(folder));
    const plane = await startControlPlane({ env: { ...process.env, GOGC: "400" }, auditRules: [{ level: "None" }] });
    started.push(plane);
    const everything = { apiGroups: ["*"], resources: ["*"], verbs: ["*"] };
    const { token, kubeconfig } = await plane.addUser("gitops", { rules: [everything] });
    const site = { plane, token, kubeconfig, folder, repositories };
    const programs = [...(await driver.start(site, { withSets: true })), startControllerManager(site)];
    started.push(...programs);
    return await new Batch(plane, driver, programs, merges, folder).play();
  } finally {
    for (const each of started.reverse()) await each.stop();
  }
}
