/* What the rigs ask of the API server, as its administrator. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadAllYaml } from "@/lib/base/yaml/documents";
import { itemsAt, type KubeObject } from "@/lib/model/kube";
import type { ControlPlane } from "@/e2e/support/cluster/control-plane";

export function manifestsIn(folder: string): KubeObject[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".yaml"))
    .flatMap((file) => loadAllYaml(readFileSync(join(folder, file), "utf8")) as (KubeObject | undefined)[])
    .filter((each): each is KubeObject => Boolean(each));
}

/** `collection` lists a kind across the cluster, as `/api/v1/pods` does. */
export function pathOf(collection: string, { metadata: { namespace, name } }: KubeObject): string {
  return `${namespace ? collection.replace(/\w+$/, `namespaces/${namespace}/$&`) : collection}/${name}`;
}

/** A kind that is not served has no objects. */
export async function list(plane: ControlPlane, collection: string): Promise<KubeObject[]> {
  const { status, body, text } = await plane.request("GET", collection);
  if (status >= 300 && status !== 404) throw new Error(`${collection}: ${text}`);
  return itemsAt(body, "items") as KubeObject[];
}

export async function mergePatch(plane: ControlPlane, path: string, patch: object): Promise<void> {
  const { status, text } = await plane.request("PATCH", path, patch, "application/merge-patch+json");
  // A controller may have deleted the object meanwhile.
  if (status >= 300 && status !== 404) throw new Error(`${path}: ${text}`);
}

export async function annotateAll(
  plane: ControlPlane,
  collection: string,
  annotations: Record<string, string>,
  isMeant: (object: KubeObject) => boolean,
): Promise<void> {
  for (const each of (await list(plane, collection)).filter(isMeant))
    await mergePatch(plane, pathOf(collection, each), { metadata: { annotations } });
}
