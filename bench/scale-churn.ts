import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "undici";
import { groupOf, type KubeObject } from "@/lib/model/kube";
import { poolOf, ROUND, statusChange, targetsOf, withNewImage, type Targets } from "./scale-changes";
import { listAll, patch, pluralOf, setStatus, type Plane } from "./scale-cluster";

function putOf(object: KubeObject) {
  const { apiVersion, metadata } = object;
  const key = ["/registry", groupOf(apiVersion), pluralOf(object), metadata.namespace, metadata.name].filter(Boolean);
  const value = JSON.stringify({ ...object, metadata: { ...metadata, resourceVersion: undefined } });
  return { requestPut: { key: btoa(key.join("/")), value: Buffer.from(value).toString("base64") } };
}

/** Taking 200 writes a second would cost the API server both cores. From its storage it still sends each as an event. */
async function putInStorage(etcd: Client, objects: KubeObject[]): Promise<void> {
  const body = JSON.stringify({ success: objects.map(putOf) });
  const answer = await etcd.request({ method: "POST", path: "/v3/kv/txn", body });
  const text = await answer.body.text();
  if (answer.statusCode !== 200) throw new Error(`etcd refused a change: ${text}`);
}

/** A new image tag, and the status of a rollout that has ended. */
async function deploy(plane: Plane, deployment: KubeObject): Promise<void> {
  const { metadata } = await patch(plane, deployment, { spec: withNewImage(deployment).spec });
  await setStatus(plane, deployment, { observedGeneration: metadata.generation });
}

/** The objects that can change, as the API server has stored them. Those in the namespace `spared` are left alone. */
export async function churnTargets(plane: Plane, objects: readonly KubeObject[], spared: string): Promise<Targets> {
  const changing = objects.filter((object) => ["custom", "Pod", "Application", "Deployment"].includes(poolOf(object)));
  const stored: KubeObject[] = [];
  await listAll(plane, changing, (object) => stored.push(object));
  const others = stored.filter(({ metadata }) => metadata.namespace !== spared && metadata.name !== spared);
  return targetsOf(others);
}

/** Changes statuses at a steady rate. */
export function startChurn(plane: Plane, targets: Targets, perSecond: number) {
  const etcd = new Client(plane.etcdUrl);
  const writers: Promise<void>[] = [];
  let isStopped = false;

  /** Gives the way to read the rate that it has reached. */
  function repeat(timesPerSecond: number, run: (count: number) => Promise<void>): () => number {
    const startedAt = performance.now();
    const seconds = () => (performance.now() - startedAt) / 1000;
    let count = 0;
    const writer = (async () => {
      for (; !isStopped; await run(count++)) await sleep(Math.max(0, count / timesPerSecond - seconds()) * 1000);
    })();
    // A failure is thrown on stopping.
    writer.catch(() => (isStopped = true));
    writers.push(writer);
    return () => count / seconds();
  }

  const roundOf = (round: number) =>
    Array.from({ length: ROUND }, (_, slot) => statusChange(targets, round * ROUND + slot));
  const rounds = repeat(perSecond / ROUND, (round) => putInStorage(etcd, roundOf(round)));
  return {
    rate: () => rounds() * ROUND,
    startDeploying: () => void repeat(1, (count) => deploy(plane, targets.pick("Deployment", count))),
    async stop() {
      isStopped = true;
      await Promise.all(writers).finally(() => etcd.close());
    },
  };
}
