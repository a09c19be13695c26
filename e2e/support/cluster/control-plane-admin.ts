import { Agent, request as httpsRequest } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { usualPlural } from "@/lib/kube/catalog/plural";
import { conditionOf, groupOf, itemsAt, versionOf, type KubeObject } from "@/lib/model/kube";

/** Tries until it gives something truthy. */
export async function until<Value>(what: string, attempt: () => Value | Promise<Value>, limitMs = 90_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(50)) {
    const value = await attempt();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export interface CrdOptions {
  apiVersion: string;
  kind: string;
  namespaced?: boolean;
  plural?: string;
}

/** A CRD that takes any content. Its status is an ordinary field, written with the rest. */
export function minimalCrd({ apiVersion, kind, namespaced = true, plural }: CrdOptions): KubeObject {
  const group = groupOf(apiVersion);
  plural ??= usualPlural(kind);
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? "Namespaced" : "Cluster",
      names: { kind, plural },
      versions: [{ name: versionOf(apiVersion), served: true, storage: true, schema }],
    },
  };
}

/** The tests' own client, which may write. */
export function adminClient(url: string, ca: () => Buffer, token: string) {
  const agent = new Agent({ keepAlive: true, maxSockets: 32 });
  const resources = new Map<string, { collection: string; root: string; namespaced: boolean; hasStatus: boolean }>();

  function request(method: string, path: string, body?: unknown, type = "application/json") {
    return new Promise<{ status: number; body: KubeObject; text: string }>((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, "content-type": type };
      httpsRequest(url + path, { method, headers, agent, ca: ca() }, (response) => {
        const isJson = response.headers["content-type"]?.includes("json");
        text(response)
          .then((text) => resolve({ status: response.statusCode ?? 0, body: isJson ? JSON.parse(text) : {}, text }))
          .catch(reject);
      })
        .on("error", reject)
        .end(body === undefined ? undefined : JSON.stringify(body));
    });
  }

  async function send(method: string, path: string, body?: unknown, type?: string) {
    const response = await request(method, path, body, type);
    if (response.status >= 300) throw new Error(String(response.body.message ?? `${path}: ${response.text}`));
    return response.body;
  }

  async function resourceOf({ apiVersion, kind }: Pick<KubeObject, "apiVersion" | "kind">) {
    const key = `${apiVersion}/${kind}`;
    if (!resources.has(key)) {
      const root = `${groupOf(apiVersion) ? "/apis" : "/api"}/${apiVersion}`;
      const served = itemsAt((await request("GET", root)).body, "resources");
      const found = served.find((entry) => entry.kind === kind && !String(entry.name).includes("/"));
      const hasStatus = served.some((entry) => entry.name === `${found?.name}/status`);
      if (found)
        resources.set(key, { root, collection: String(found.name), namespaced: !!found.namespaced, hasStatus });
    }
    return resources.get(key);
  }

  async function locate(object: KubeObject) {
    const resource = await resourceOf(object);
    if (!resource) throw new Error(`no matches for kind "${object.kind}" in version "${object.apiVersion}"`);
    const scope = resource.namespaced ? `/namespaces/${object.metadata.namespace ?? "default"}` : "";
    return { ...resource, path: `${resource.root}${scope}/${resource.collection}/${object.metadata.name}` };
  }

  async function awaitCrd(crd: KubeObject, path: string) {
    const { group, names, versions } = crd.spec as { group: string; names: KubeObject; versions: KubeObject[] };
    const apiVersion = `${group}/${versions.find((version) => version.served)?.name}`;
    await until(`CRD ${crd.metadata.name}`, async () => {
      const established = conditionOf(await send("GET", path), "Established")?.status === "True";
      return established && resourceOf({ apiVersion, kind: names.kind });
    });
  }

  async function applyOne(object: KubeObject) {
    const { path, hasStatus } = await locate(object);
    const metadata = { ...object.metadata, uid: undefined, creationTimestamp: undefined, generation: undefined };
    const body = { ...object, metadata };
    const applied = await send("PATCH", `${path}?fieldManager=test&force=true`, body, "application/apply-patch+yaml");
    if (object.kind === "CustomResourceDefinition") await awaitCrd(object, path);
    else if (hasStatus && object.status && object.kind !== "APIService") {
      const replaceStatus = [{ op: "add", path: "/status", value: object.status }];
      return send("PATCH", `${path}/status`, replaceStatus, "application/json-patch+json");
    }
    return applied;
  }

  /**
   * Server-side apply, status included. Namespaces and CRDs go first, the rest in order. It gives the stored
   * objects, and a refusal throws with the server's own words.
   */
  async function apply(objects: readonly KubeObject[]): Promise<KubeObject[]> {
    const goFirst = objects.filter(({ kind }) => kind === "Namespace" || kind === "CustomResourceDefinition");
    const stored = new Map(await Promise.all(goFirst.map(async (object) => [object, await applyOne(object)] as const)));
    const results = [];
    for (const object of objects) results.push(stored.get(object) ?? (await applyOne(object)));
    return results;
  }

  /** Reports each version of each object of a collection, for an hour or until the server stops. */
  function watch(path: string, onObject: (object: KubeObject) => void) {
    const options = { headers: { authorization: `Bearer ${token}` }, agent, ca: ca() };
    const ignore = () => undefined;
    httpsRequest(`${url}${path}?watch=true&timeoutSeconds=3600`, options, (response) =>
      createInterface(response)
        .on("line", (line) => onObject(JSON.parse(line).object))
        .on("error", ignore),
    )
      .on("error", ignore)
      .end();
  }

  return {
    request,
    watch,
    apply,
    get: async (object: KubeObject) => send("GET", (await locate(object)).path),
    async remove(objects: readonly KubeObject[]) {
      for (const object of objects) {
        const path = `${(await locate(object)).path}?gracePeriodSeconds=0&propagationPolicy=Background`;
        const response = await request("DELETE", path);
        if (response.status >= 300 && response.status !== 404) throw new Error(response.text);
        if (object.kind === "CustomResourceDefinition") resources.clear();
      }
    },
    close: () => agent.destroy(),
  };
}
