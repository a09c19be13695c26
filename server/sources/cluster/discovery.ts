import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { kindKey, type KindKey } from "@/lib/model/ref";
import { statusOf } from "./api-error";
import type { ReadClient } from "./read-client";

export interface Apis {
  /** Versions are in the server's order of preference. */
  kinds: Map<KindKey, { versions: string[]; plural: string; namespaced: boolean; verbs: readonly string[] }>;
  /** Aggregated APIs that do not answer. Their kinds are unknown, not absent. */
  failingGroups: Set<string>;
}

interface GroupVersion {
  group: string;
  version: string;
  /** Absent when it does not answer. */
  resources?: { kind: string; plural: string; namespaced: boolean; verbs: readonly string[] }[];
}

const AGGREGATED = ["v2", "v2beta1"]
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList,`)
  .join("");
const GROUPS_AT_ONCE = 6;
const ASK_EACH_GROUP_EVERY_MS = 30_000;

function fromAggregated(list: unknown): GroupVersion[] {
  return itemsAt(list, "items").flatMap((group) =>
    itemsAt(group, "versions").map((version) => ({
      group: textAt(group, "metadata", "name") ?? "",
      version: textAt(version, "version") ?? "",
      resources:
        version.freshness === "Stale"
          ? undefined
          : itemsAt(version, "resources").map((resource) => ({
              kind: textAt(resource, "responseKind", "kind") ?? "",
              plural: textAt(resource, "resource") ?? "",
              namespaced: resource.scope === "Namespaced",
              verbs: textsAt(resource, "verbs"),
            })),
    })),
  );
}

function indexed(groupVersions: readonly GroupVersion[]): Apis {
  const apis: Apis = { kinds: new Map(), failingGroups: new Set() };
  for (const { group, version, resources } of groupVersions) {
    if (!resources) apis.failingGroups.add(group);
    for (const { kind, ...resource } of resources ?? []) {
      if (!kind || resource.plural.includes("/")) continue;
      const key = kindKey({ group, kind });
      const known = apis.kinds.get(key);
      if (!known) apis.kinds.set(key, { ...resource, verbs: resource.verbs.toSorted(), versions: [version] });
      else if (!known.versions.includes(version)) known.versions.push(version);
    }
  }
  return apis;
}

export function apiPath(group: string, version: string): string {
  return group ? `/apis/${group}/${version}` : `/api/${version}`;
}

/** What a server serves. Asking again costs one request with an empty answer while nothing changed. */
export class Discovery {
  readonly #client: ReadClient;
  readonly #roots = new Map<string, { etag?: string; groupVersions: GroupVersion[]; askedEachAt?: number }>();
  #apis: Apis | undefined;

  constructor(client: ReadClient) {
    this.#client = client;
  }

  /** The same object until something changes. */
  async refresh(signal: AbortSignal, patienceMs: number): Promise<Apis> {
    const roots = this.#roots.has("/api") ? ["/apis"] : ["/api", "/apis"];
    const changes = await Promise.all(roots.map((root) => this.#readRoot(root, signal, patienceMs)));
    if (this.#apis && !changes.includes(true)) return this.#apis;
    const apis = indexed(["/api", "/apis"].flatMap((root) => this.#roots.get(root)?.groupVersions ?? []));
    return (this.#apis = this.#apis && isDeepStrictEqual(apis, this.#apis) ? this.#apis : apis);
  }

  async #readRoot(root: string, signal: AbortSignal, patienceMs: number): Promise<boolean> {
    const known = this.#roots.get(root);
    if (Date.now() - (known?.askedEachAt ?? 0) < ASK_EACH_GROUP_EVERY_MS) return false;
    const headers = { Accept: `${AGGREGATED}application/json`, ...(known?.etag && { "If-None-Match": known.etag }) };
    const { body, etag } = await this.#client.tagged(root, { signal, headers, patienceMs });
    if (body === undefined) return false;
    if (textAt(body, "kind") === "APIGroupDiscoveryList") {
      this.#roots.set(root, { etag, groupVersions: fromAggregated(body) });
      return true;
    }
    const groups: readonly Fields[] =
      root === "/api" ? [{ name: "", versions: [{ version: "v1" }] }] : itemsAt(body, "groups");
    const inTurn = pLimit(GROUPS_AT_ONCE);
    const asked = groups.flatMap((group) =>
      itemsAt(group, "versions").map(({ version }) =>
        inTurn(() => this.#askGroup(String(group.name), String(version), signal)),
      ),
    );
    this.#roots.set(root, { groupVersions: await Promise.all(asked), askedEachAt: Date.now() });
    return true;
  }

  /** Servers before Kubernetes 1.27, and some proxies, have no aggregated discovery. */
  async #askGroup(group: string, version: string, signal: AbortSignal): Promise<GroupVersion> {
    try {
      const list = await this.#client.json(apiPath(group, version), { signal, patienceMs: 5000 });
      const resources = itemsAt(list, "resources").map((resource) => ({
        kind: textAt(resource, "kind") ?? "",
        plural: textAt(resource, "name") ?? "",
        namespaced: resource.namespaced === true,
        verbs: textsAt(resource, "verbs"),
      }));
      return { group, version, resources };
    } catch (error) {
      if (!group) throw error;
      return { group, version, resources: statusOf(error) === 404 ? [] : undefined };
    }
  }
}
