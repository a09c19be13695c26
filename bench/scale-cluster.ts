import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "@/lib/model/collections";
import { groupOf, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { ControlPlane } from "@/server/testing/control-plane";
import { APPLICATION_CRD, readiness } from "./scale-estate";

export type Plane = Pick<ControlPlane, "apply" | "request" | "audit" | "kubeconfig">;

const AT_ONCE = 16;
const MERGE = "application/merge-patch+json";

async function inParallel<Item>(items: readonly Item[], run: (item: Item) => Promise<unknown>): Promise<void> {
  const queue = items.values();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const item of queue) await run(item);
    }),
  );
}

const rootOf = ({ apiVersion }: KubeObject) => `${groupOf(apiVersion) ? "/apis" : "/api"}/${apiVersion}`;

const pluralOf = ({ kind }: KubeObject) => `${kind.toLowerCase()}s`;

function collectionOf(object: KubeObject): string {
  const { namespace } = object.metadata;
  return `${rootOf(object)}${namespace ? `/namespaces/${namespace}` : ""}/${pluralOf(object)}`;
}

async function send(plane: Plane, method: string, path: string, body?: unknown, type?: string) {
  const response = await plane.request(method, path, body, type);
  if (response.status >= 300) throw new Error(`${method} ${path}: ${response.text}`);
  return response.body;
}

export function patch(plane: Plane, object: KubeObject, change: object, subresource = ""): Promise<KubeObject> {
  return send(plane, "PATCH", `${collectionOf(object)}/${object.metadata.name}${subresource}`, change, MERGE);
}

export function setStatus(plane: Plane, object: KubeObject, status: unknown): Promise<unknown> {
  return patch(plane, object, { status }, ["Pod", "Deployment"].includes(object.kind) ? "/status" : "");
}

/** A create costs the API server half as much as an apply. */
export async function populate(plane: Plane, objects: readonly KubeObject[]): Promise<void> {
  const crds = objects.filter(({ kind }) => kind === "CustomResourceDefinition");
  for (let from = 0; from < crds.length; from += 50) await plane.apply(crds.slice(from, from + 50));
  await plane.apply([APPLICATION_CRD]);
  const rest = objects.filter(({ kind }) => kind !== "CustomResourceDefinition");
  const byStage = groupBy(rest, ({ kind }) => kind === "Namespace");
  for (const stage of [byStage.get(true), byStage.get(false)])
    await inParallel(stage ?? [], async (object) => {
      await send(plane, "POST", collectionOf(object), object);
      if (["Pod", "Deployment"].includes(object.kind)) await setStatus(plane, object, object.status);
    });
}

/** Lists and parses every kind of the estate, in pages of 500, and keeps nothing. */
export async function listAll(plane: Plane, objects: readonly KubeObject[]): Promise<void> {
  const paths = new Set(objects.map((object) => `${rootOf(object)}/${pluralOf(object)}`));
  await inParallel([...paths], async (path) => {
    let next: string | undefined = "";
    do {
      const page: KubeObject = await send(plane, "GET", `${path}?limit=500&continue=${encodeURIComponent(next)}`);
      next = textAt(page, "metadata", "continue");
    } while (next);
  });
}

/**
 * Of ten changes, five are to custom resources, four to Pods and one to an Application. An object that stops being
 * ready in one round of ten is ready again in the next.
 */
function changeOf(targets: Map<string, KubeObject[]>, count: number): [KubeObject | undefined, unknown] {
  const slot = count % 10;
  const pool = targets.get(slot < 5 ? "custom" : slot < 9 ? "Pod" : "Application") ?? [];
  const isRecovery = count % 20 >= 10;
  const object = pool[((isRecovery && slot < 9 ? count - 10 : count) * 7919) % pool.length];
  if (slot < 9) return [object, readiness(isRecovery, `pass ${count}`)];
  return [object, { reconciledAt: new Date().toISOString(), operationState: { message: `synced ${count}` } }];
}

/** A new image, which is a change of structure, and the status of a rollout that has ended. */
async function deploy(plane: Plane, deployments: readonly KubeObject[], count: number): Promise<void> {
  const deployment = deployments[(count * 7919) % deployments.length];
  if (!deployment) return;
  const containers = itemsAt(deployment, "spec", "template", "spec", "containers").map((container) => ({
    ...container,
    image: `example.com/app:${Date.now()}`,
  }));
  const { metadata } = await patch(plane, deployment, { spec: { template: { spec: { containers } } } });
  await setStatus(plane, deployment, { observedGeneration: metadata.generation });
}

/** Changes statuses at a steady rate, and deploys once a second. Gives the way to stop, which tells the rate that the API server took. */
export function startChurn(plane: Plane, objects: readonly KubeObject[], perSecond: number): () => Promise<number> {
  const targets = groupBy(objects, ({ apiVersion, kind }) => (apiVersion.includes(".example.com") ? "custom" : kind));
  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  let started = 0;
  let isStopped = false;
  const writers = Array.from({ length: AT_ONCE }, async () => {
    while (!isStopped) {
      const count = started++;
      await sleep(Math.max(0, count / perSecond - seconds()) * 1000);
      const [object, status] = changeOf(targets, count);
      if (object) await setStatus(plane, object, status);
      if (count % perSecond === 0) await deploy(plane, targets.get("Deployment") ?? [], count / perSecond);
    }
  });
  const done = Promise.all(writers);
  // A failure is thrown on stopping.
  done.catch(() => (isStopped = true));
  return async () => {
    isStopped = true;
    await done;
    return started / seconds();
  };
}
