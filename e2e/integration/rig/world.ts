import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { KubeObject } from "@/lib/model/kube";
import { startControllerManager } from "@/e2e/conformance/rig/controller-manager";
import type { Driver, Program, Site } from "@/e2e/conformance/rig/driver";
import { startGitServer } from "@/e2e/conformance/rig/git-server";
import { startControlPlane, type ControlPlane } from "@/e2e/support/cluster/control-plane";
import { commitAll, initRepository } from "@/e2e/support/git/repository";
import { Kubelet, type Runtime } from "./kubelet";
import { startPodNetwork } from "./pod-network";
import { REPOSITORY_NAME, REPOSITORY_URL } from "./repository";
import { watchWithWavegate, type Wavegate } from "./wavegate";

/** What a scenario runs on, beside Kubernetes and the GitOps controller. */
export interface Setup {
  writeRepository(folder: string): void;
  runtime: Runtime;
  startOthers?(site: Site): Promise<Program[]>;
}

const WORKLOAD_CONTROLLERS = ["deployment", "replicaset", "endpoints", "endpointslice", "clusterrole-aggregation"];
const USER = "gitops";
const LONGEST_WAIT_MS = 6 * 60_000;

/** A cluster with real controllers, the repository that it syncs, and a Wavegate that watches. */
export class World {
  /** What the stage under way has found wrong. */
  readonly faults: string[] = [];
  #failure: unknown;
  #isOver = false;
  readonly #rounds: Promise<void>;

  constructor(
    readonly plane: ControlPlane,
    readonly driver: Driver,
    readonly repository: string,
    readonly kubelet: Kubelet,
    readonly wavegate: Wavegate,
    programs: readonly Program[],
  ) {
    this.#rounds = this.#keepRunning(programs).catch((error: unknown) => void (this.#failure = error));
  }

  expect(holds: boolean, fault: string): void {
    if (!holds && !this.faults.includes(fault)) this.faults.push(fault);
  }

  /** Tells whether it came true in time. */
  async within(ms: number, isTrue: () => unknown): Promise<boolean> {
    for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(1000)) {
      if (this.#failure) throw this.#failure;
      if (await isTrue()) return true;
    }
    return false;
  }

  /** For what the cluster does. If that does not come, the scenario cannot go on. */
  async until(what: string, isTrue: () => unknown): Promise<void> {
    if (!(await this.within(LONGEST_WAIT_MS, isTrue))) throw new Error(`Timed out waiting until ${what}`);
  }

  /** The live object, unless it or its kind is absent. */
  find(object: KubeObject): Promise<KubeObject | undefined> {
    return this.plane.get(object).catch(() => undefined);
  }

  async push(): Promise<void> {
    commitAll(this.repository);
    await this.driver.announcePush(this.plane, () => true);
  }

  /** When the GitOps controller first wrote this object, by the API server's audit log. */
  firstWriteOf({ kind, metadata }: KubeObject): number {
    const lines = readFileSync(this.plane.auditFile, "utf8").split("\n").slice(0, -1);
    const write = lines
      .map((line) => JSON.parse(line))
      .filter(({ requestURI }) => !requestURI.includes("dryRun="))
      .find(({ objectRef }) => objectRef.resource === `${kind.toLowerCase()}s` && objectRef.name === metadata.name);
    return Date.parse(write?.stageTimestamp);
  }

  async stop(): Promise<void> {
    this.#isOver = true;
    await this.#rounds;
    await this.kubelet.stop();
  }

  async #keepRunning(programs: readonly Program[]): Promise<void> {
    for (; !this.#isOver; await sleep(700)) {
      for (const program of programs) program.assertRunning();
      await this.kubelet.sync();
    }
  }
}

/** Starts a world whose logs stay in `folder`, and stops it once `use` has ended. `flags` are Wavegate's. */
export async function inWorld<Result>(
  { folder, driver, setup, flags }: { folder: string; driver: Driver; setup: Setup; flags: string[] },
  use: (world: World) => Promise<Result>,
): Promise<Result> {
  const started: { stop(): unknown }[] = [];
  const keep = <Each extends { stop(): unknown }>(each: Each) => (started.push(each), each);
  try {
    const repository = initRepository(join(folder, REPOSITORY_NAME), REPOSITORY_URL);
    setup.writeRepository(repository);
    commitAll(repository);
    keep(await startGitServer(folder));
    const network = keep(await startPodNetwork(folder));
    const writes = { verbs: ["create", "patch"], omitStages: ["RequestReceived"] };
    const auditRules = [{ level: "Metadata", users: [`system:serviceaccount:default:${USER}`], ...writes }];
    const plane = keep(await startControlPlane({ flags: network.apiServerFlags, auditRules }));
    const everything = { apiGroups: ["*"], resources: ["*"], verbs: ["*"] };
    const { token, kubeconfig } = await plane.addUser(USER, { rules: [everything] });
    const site = { plane, token, kubeconfig, folder, repositories: [repository] };
    const programs = [
      ...(await driver.start(site)).map(keep),
      ...((await setup.startOthers?.(site)) ?? []).map(keep),
      keep(startControllerManager(site, WORKLOAD_CONTROLLERS)),
    ];
    const kubelet = new Kubelet(site, network, setup.runtime);
    await kubelet.register();
    const wavegate = keep(await watchWithWavegate(site, flags));
    return await use(keep(new World(plane, driver, repository, kubelet, wavegate, programs)));
  } finally {
    for (const each of started.reverse()) await each.stop();
  }
}
