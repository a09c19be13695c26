import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "undici";
import { groupBy } from "@/lib/base/collections";
import { fieldsAt, groupOf, itemsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { listAll, patch, pluralOf, setStatus, type Plane } from "./scale-cluster";
import { readiness } from "./scale-estate";

/** The changes of one round are written together. */
const ROUND = 10;
/** A prime, which spreads a count over a list. */
const STRIDE = 7919;

type Targets = Map<string, KubeObject[]>;

const targetOf = ({ apiVersion, kind }: KubeObject) => (apiVersion.includes(".example.com") ? "custom" : kind);

function pick(targets: Targets, name: string, count: number): KubeObject {
  const pool = targets.get(name) ?? [];
  const object = pool[(count * STRIDE) % pool.length];
  if (!object) throw new Error(`The estate has no ${name} to change.`);
  return object;
}

const withStatus = (object: KubeObject, change: Fields) => ({
  ...object,
  status: { ...fieldsAt(object, "status"), ...change },
});

/**
 * Of ten changes, five are to custom resources, four to Pods and one to an Application. An object that stops being
 * ready in one round is ready again in the next.
 */
function changed(targets: Targets, count: number): KubeObject {
  const slot = count % ROUND;
  const isRecovery = Math.floor(count / ROUND) % 2 === 1;
  if (slot < 9) {
    const object = pick(targets, slot < 5 ? "custom" : "Pod", isRecovery ? count - ROUND : count);
    return withStatus(object, readiness(isRecovery, `pass ${count}`));
  }
  const application = pick(targets, "Application", Math.floor(count / ROUND));
  const operationState = { ...fieldsAt(application, "status", "operationState"), message: `synced ${count}` };
  return withStatus(application, { reconciledAt: new Date().toISOString(), operationState });
}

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

/** A new image, which is a change of structure, and the status of a rollout that has ended. */
async function deploy(plane: Plane, deployment: KubeObject): Promise<void> {
  const containers = itemsAt(deployment, "spec", "template", "spec", "containers").map((container) => ({
    ...container,
    image: `example.com/app:${Date.now()}`,
  }));
  const { metadata } = await patch(plane, deployment, { spec: { template: { spec: { containers } } } });
  await setStatus(plane, deployment, { observedGeneration: metadata.generation });
}

/** The objects that can change, as the API server has stored them. Those in the namespace `spared` are left alone. */
export async function churnTargets(plane: Plane, objects: readonly KubeObject[], spared: string): Promise<Targets> {
  const changing = objects.filter((object) =>
    ["custom", "Pod", "Application", "Deployment"].includes(targetOf(object)),
  );
  const stored: KubeObject[] = [];
  await listAll(plane, changing, (object) => stored.push(object));
  const others = stored.filter(({ metadata }) => metadata.namespace !== spared && metadata.name !== spared);
  return groupBy(others, targetOf);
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

  const roundOf = (round: number) => Array.from({ length: ROUND }, (_, slot) => changed(targets, round * ROUND + slot));
  const rounds = repeat(perSecond / ROUND, (round) => putInStorage(etcd, roundOf(round)));
  return {
    rate: () => rounds() * ROUND,
    startDeploying: () => void repeat(1, (count) => deploy(plane, pick(targets, "Deployment", count))),
    async stop() {
      isStopped = true;
      await Promise.all(writers).finally(() => etcd.close());
    },
  };
}
