import { usualPlural } from "@/lib/kube/catalog/plural";
import { groupBy } from "@/lib/base/collections";
import { groupOf, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";
import { APPLICATION_CRD } from "./scale-estate";

export type Plane = Pick<ControlPlane, "apply" | "request" | "etcdUrl">;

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

export const pluralOf = ({ kind }: KubeObject) => usualPlural(kind);

function collectionOf(object: KubeObject): string {
  const { namespace } = object.metadata;
  return `${rootOf(object)}${namespace ? `/namespaces/${namespace}` : ""}/${pluralOf(object)}`;
}

async function send(plane: Pick<Plane, "request">, method: string, path: string, body?: unknown, type?: string) {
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

/** Lists and parses every kind of the estate, in pages of 500. */
export async function listAll(
  plane: Pick<Plane, "request">,
  objects: readonly KubeObject[],
  keep?: (object: KubeObject) => void,
) {
  const byPath = groupBy(objects, (object) => `${rootOf(object)}/${pluralOf(object)}`);
  await inParallel([...byPath], async ([path, [{ apiVersion, kind }]]) => {
    let next: string | undefined = "";
    do {
      const page: KubeObject = await send(plane, "GET", `${path}?limit=500&continue=${encodeURIComponent(next)}`);
      if (keep) for (const item of itemsAt(page, "items")) keep({ apiVersion, kind, ...item } as KubeObject);
      next = textAt(page, "metadata", "continue");
    } while (next);
  });
}
