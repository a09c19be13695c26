import { mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubeObject } from "@/lib/model/kube";
import { commitAll, initRepository } from "@/e2e/support/git/repository";
import { startControlPlane, type ControlPlane } from "@/e2e/support/cluster/control-plane";
import { installerOf, keyOfObject, OLM_API } from "../estates/objects";
import { planIdIn, type Plan } from "../estates/plan";
import type { Prediction } from "../predict";
import type { Run } from "../trace";
import { SLOWING_WEBHOOK, startAdmission, type AdmissionHandlers } from "./admission";
import { manifestsIn, mergePatch, pathOf } from "./api";
import { auditRules, followAuditLog, type Write } from "./audit-log";
import type { Driver, Program } from "./driver";
import { startGitServer } from "./git-server";
import { scheduleFor } from "./schedule";
import { STAND_INS } from "./stand-ins";
import { Trial } from "./trial";

/** The repositories of one batch lie in one folder. */
export interface Entry {
  plan: Plan;
  repository: string;
  prediction: Prediction;
}

const USER = "gitops";
const LONGEST_BATCH_MS = 15 * 60_000;

function startPlane(certFile: string): Promise<ControlPlane> {
  return startControlPlane({
    // Routing by endpoint refuses an ExternalName, and with no collector a deleted hook would never go.
    flags: { "enable-aggregator-routing": false, "enable-garbage-collector": false },
    env: { ...process.env, SSL_CERT_FILE: certFile, GOGC: "400" },
    auditRules: auditRules(`system:serviceaccount:default:${USER}`),
  });
}

/** Many estates at once, on a control plane and a controller of their own. */
class Batch implements AdmissionHandlers {
  readonly #trials: Map<string, Trial>;
  readonly #ending = new AbortController();
  #failure: unknown;

  constructor(
    private readonly driver: Driver,
    private readonly entries: readonly Entry[],
  ) {
    this.#trials = new Map(
      entries.map(({ plan, prediction }) => [plan.id, new Trial(plan, scheduleFor(plan, prediction))]),
    );
  }

  isServing(planId: string, name: string): boolean {
    const trial = this.#trials.get(planId);
    const api = trial?.plan.apis.find((each) => each.name === name);
    return Boolean(trial && api && trial.has(`ready ${keyOfObject(installerOf(trial.plan, api))}`));
  }

  async admit(created: KubeObject): Promise<object[]> {
    const { schedule } = this.#trialOf(created) ?? {};
    if (schedule?.slowApplies.has(keyOfObject(created))) await this.#trialOf(created)?.slowApply();
    if (!schedule?.lateUnits.has(keyOfObject(created))) return [];
    const { path, value } = this.driver.pause(created);
    return [{ op: "add", path, value }];
  }

  async play(plane: ControlPlane, programs: readonly Program[]): Promise<Map<string, Run>> {
    const audit = followAuditLog(plane.auditFile);
    for (const collection of this.driver.collections)
      plane.watch(collection, (unit) => this.#seeUnit(plane, collection, unit));
    for (const { repository } of this.entries) this.#meanwhile(plane.apply(manifestsIn(join(repository, "bootstrap"))));
    try {
      for (const deadline = Date.now() + LONGEST_BATCH_MS; ; await sleep(200)) {
        for (const program of programs) program.assertRunning();
        if (this.#failure) throw this.#failure;
        for (const write of audit.newWrites()) this.#meanwhile(this.#seeWrite(plane, write));
        const going = [...this.#trials.values()].filter((trial) => !trial.advance());
        if (going.length > 0 && Date.now() < deadline) continue;
        for (const trial of going) console.error(`It did not come to a stop: ${trial.describe()}`);
        const ended = [...this.#trials.values()].filter((trial) => !going.includes(trial));
        return new Map(ended.map((trial) => [trial.plan.id, trial.run()]));
      }
    } finally {
      this.#ending.abort();
      audit.stop();
    }
  }

  #trialOf({ metadata }: KubeObject): Trial | undefined {
    return this.#trials.get(planIdIn(`${metadata.namespace} ${metadata.name}`) ?? "");
  }

  #meanwhile(work: Promise<unknown>): void {
    work.catch((error: unknown) => (this.#failure ??= error));
  }

  #seeUnit(plane: ControlPlane, collection: string, unit: KubeObject): void {
    const trial = this.#trialOf(unit);
    const key = keyOfObject(unit);
    trial?.seeUnit(key, this.driver.stateOf(unit));
    if (!trial?.schedule.lateUnits.delete(key)) return;
    const path = pathOf(collection, unit);
    this.#meanwhile(trial.hold(key).then(() => mergePatch(plane, path, this.driver.pause(unit).undo)));
  }

  async #seeWrite(plane: ControlPlane, { planId, key, happening, time, path }: Write): Promise<void> {
    const trial = this.#trials.get(planId);
    trial?.record(happening, time);
    const standIn = happening.startsWith("applied ") && STAND_INS[key.slice(0, key.indexOf("/"))];
    if (!trial || !standIn) return;
    const { status, body: object } = await plane.request("GET", path);
    if (status === 200) await trial.starting(key, standIn({ plane, trial, object, path, signal: this.#ending.signal }));
  }
}

/** Gives the run of each estate that came to a stop, by its id. The programs' logs stay beside the repositories. */
export async function runBatch(driver: Driver, entries: readonly [Entry, ...Entry[]]): Promise<Map<string, Run>> {
  const parent = dirname(entries[0].repository);
  const folder = mkdtempSync(join(parent, "batch-"));
  const repositories = entries.map(({ repository }) => repository);
  for (const repository of repositories) commitAll(initRepository(repository));
  const batch = new Batch(driver, entries);
  const started: { stop(): unknown }[] = [];
  try {
    started.push(await startGitServer(parent));
    const admission = await startAdmission(
      folder,
      entries.map(({ plan }) => plan.id),
      batch,
    );
    started.push(admission);
    const plane = await startPlane(admission.certFile);
    started.push(plane);
    const { token, kubeconfig } = await plane.addUser(USER, {
      rules: [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }],
    });
    await plane.installCrds(["Subscription", "ClusterServiceVersion"].map((kind) => ({ apiVersion: OLM_API, kind })));
    await plane.apply([SLOWING_WEBHOOK]);
    const programs = await driver.start({ plane, token, kubeconfig, folder, repositories });
    started.push(...programs);
    return await batch.play(plane, programs);
  } finally {
    for (const each of started.reverse()) await each.stop();
  }
}
