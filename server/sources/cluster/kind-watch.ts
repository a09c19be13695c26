import { holdsObjects, type Coverage } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import { apiVersionOf, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { parseKindKey, type KindKey } from "@/lib/model/ref";
import { pageSizeOf, selectorsOf } from "./base-kinds";
import { apiPath } from "./discovery";
import { Reflector, type Link } from "./reflector";
import type { ClusterStore } from "./store";

/** Where a kind is read from. */
export interface Endpoint {
  version: string;
  plural: string;
  namespaced: boolean;
  watchable: boolean;
}

export interface KindWatchOptions {
  kind: KindKey;
  endpoint: Endpoint;
  link: Link;
  store: ClusterStore;
  judge(): Judge | undefined;
  /** Leaves the others out, so a missing object proves nothing. */
  keeps?: (whole: KubeObject) => boolean;
  /** Read only these, and never the whole cluster. */
  namespaces?: readonly string[];
  /** `isReshaped`: more than the status of an object changed. */
  onChange(isReshaped: boolean): void;
}

/** Reads one kind across the cluster, or where that is forbidden, namespace by namespace. */
export class KindWatch {
  readonly #options: KindWatchOptions;
  readonly #everywhere: Reflector | undefined;
  readonly #byNamespace = new Map<string, Reflector>();
  #fallback: readonly string[] = [];
  #running = false;

  constructor(options: KindWatchOptions) {
    this.#options = options;
    if (!options.namespaces || !options.endpoint.namespaced) this.#everywhere = this.#reflector(undefined);
    this.#update();
  }

  get endpoint(): Endpoint {
    return this.#options.endpoint;
  }

  get pending(): boolean {
    return this.#reflectors().some((reflector) => reflector.pending);
  }

  get isForbiddenAcrossCluster(): boolean {
    return this.#everywhere?.coverage.state === "forbidden";
  }

  /** The namespaces to try if the whole cluster is forbidden. */
  fallBackTo(namespaces: readonly string[]): void {
    this.#fallback = namespaces;
    if (this.isForbiddenAcrossCluster) this.#update();
  }

  start(): void {
    this.#running = true;
    for (const reflector of this.#reflectors()) reflector.start();
  }

  stop(): void {
    this.#running = false;
    for (const reflector of this.#reflectors()) reflector.close();
  }

  interrupt(error: string | undefined): void {
    this.#running = false;
    for (const reflector of this.#reflectors()) reflector.interrupt(error);
  }

  relist(): void {
    for (const reflector of this.#reflectors()) reflector.relist();
  }

  #reflectors(): Reflector[] {
    return [...(this.#everywhere ? [this.#everywhere] : []), ...this.#byNamespace.values()];
  }

  #update(): void {
    const { kind, store, endpoint, namespaces, keeps } = this.#options;
    const fallsBack = this.isForbiddenAcrossCluster && endpoint.namespaced;
    const wanted = this.#everywhere ? (fallsBack ? this.#fallback : []) : (namespaces ?? []);
    for (const [namespace, reflector] of this.#byNamespace) {
      if (wanted.includes(namespace)) continue;
      reflector.close();
      this.#byNamespace.delete(namespace);
      if (this.#everywhere?.coverage.state !== "listed") store.replace(kind, namespace, []);
    }
    for (const namespace of wanted.filter((name) => !this.#byNamespace.has(name))) {
      const reflector = this.#reflector(namespace);
      this.#byNamespace.set(namespace, reflector);
      if (this.#running) reflector.start();
    }
    store.setCoverage(kind, { ...this.#coverage(), ...(keeps && { namespaces: [] }) });
  }

  #coverage(): Omit<Coverage, "since"> {
    const parts = [...this.#byNamespace.values()].map((reflector) => reflector.coverage);
    const first = (state: Coverage["state"]) => parts.find((part) => part.state === state);
    const held = first("stale") ?? first("listed");
    if (!held) return first("loading") ?? first("failed") ?? this.#reflectors()[0]?.coverage ?? { state: "forbidden" };
    const listed = [...this.#byNamespace].filter(([, { coverage }]) => holdsObjects(coverage));
    return { ...held, namespaces: listed.map(([namespace]) => namespace).sort() };
  }

  #reflector(namespace: string | undefined): Reflector {
    const { kind: key, endpoint, link, store, judge, keeps, onChange } = this.#options;
    const { group, kind } = parseKindKey(key);
    const apiVersion = apiVersionOf(group, endpoint.version);
    const scope = namespace === undefined ? "" : `/namespaces/${encodeURIComponent(namespace)}`;
    const thenTell =
      <Args extends unknown[]>(change: (...args: Args) => void) =>
      (...args: Args) => {
        change(...args);
        onChange(true);
      };
    return new Reflector(link, {
      path: `${apiPath(group, endpoint.version)}${scope}/${endpoint.plural}`,
      selectors: selectorsOf(key),
      pageSize: pageSizeOf(key),
      watchable: endpoint.watchable,
      // The items of a built-in list carry no kind.
      select(item: Fields) {
        const whole = Object.assign(item, { apiVersion, kind }) as KubeObject;
        return textAt(whole, "metadata", "name") && keeps?.(whole) !== false ? whole : undefined;
      },
      judge,
      replace: thenTell((objects) => store.replace(key, namespace, objects)),
      put: (object) => onChange(store.put(key, object)),
      delete: thenTell((from, name) => store.delete(key, from, name)),
      onCoverage: thenTell(() => this.#update()),
    });
  }
}
