import { itemsAt, textsAt, type Fields } from "@/lib/model/kube";
import type { Environment } from "@/server/base/environment";
import { ReadClient } from "../read-client";

interface Named {
  name: string;
  namespace?: string;
}

const RENDER_PATIENCE_MS = 90_000;

/** The three questions that Wavegate puts to Argo CD. None carries `refresh`, which writes to the Application. */
export class ArgoClient {
  readonly #client: ReadClient;
  readonly #stopped = new AbortController();

  constructor(url: string, env: Environment) {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password || parsed.search)
      throw new Error("--argocd-url must be a plain address such as https://argocd.example.com.");
    const token = env.ARGOCD_AUTH_TOKEN?.trim();
    if (!token) throw new Error("--argocd-url needs a token in the environment variable ARGOCD_AUTH_TOKEN.");
    const pass = Promise.resolve({ route: { env }, headers: { Authorization: `Bearer ${token}` } });
    this.#client = new ReadClient(parsed.origin + parsed.pathname, { current: () => pass, reject: () => undefined });
  }

  /** Asked one by one: the list of Applications leaves out the health of their resources. */
  async resources(application: Named): Promise<readonly Fields[]> {
    return itemsAt(await this.#get(application, ""), "status", "resources");
  }

  /** If the tree is not in Argo CD's cache, this makes it refresh the Application. Ask only when it is known to be. */
  async tree(application: Named): Promise<readonly Fields[]> {
    return itemsAt(await this.#get(application, "/resource-tree"), "nodes");
  }

  async manifests(application: Named): Promise<unknown[]> {
    const answer = await this.#get(application, "/manifests", RENDER_PATIENCE_MS);
    return textsAt(answer, "manifests").map((manifest): unknown => JSON.parse(manifest));
  }

  stop(): void {
    this.#stopped.abort();
    this.#client.disconnect();
  }

  #get({ name, namespace }: Named, part: string, patienceMs?: number): Promise<unknown> {
    const query = new URLSearchParams(namespace ? { appNamespace: namespace } : {});
    const path = `/api/v1/applications/${encodeURIComponent(name)}${part}?${query}`;
    return this.#client.json(path, { signal: this.#stopped.signal, patienceMs });
  }
}
