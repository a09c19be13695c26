import { holdsObjects, type Bucket, type ClusterState, type Coverage, type LiveObject } from "./cluster";
import { byIdentity } from "@/lib/base/collections";
import { objectsIn } from "./kind-table";
import { clusterOf, kindKey, type KindKey, type Ref } from "./ref";

export type Clusters = ReadonlyMap<string, ClusterState>;

/** A log of what the analysis reads, so that a result can be kept until its own inputs change. */
export interface ReadLog {
  /** Objects were read. Without a name: the whole namespace. Without a namespace: the whole kind. */
  objects(cluster: string, kind: KindKey, namespace?: string, name?: string): void;
  coverage(cluster: string, kind: KindKey): void;
  /** The result changes once this time has passed. */
  deadline(time: number): void;
}

/** The only way for the analysis to read one cluster. */
export interface ClusterReader {
  readonly id: string;
  get(kind: KindKey, namespace: string | undefined, name: string): LiveObject | undefined;
  /** Without a namespace, lists the kind in all namespaces. */
  list(kind: KindKey, namespace?: string): LiveObject[];
  /** The bucket keeps its identity until one of its objects changes, so an index of it can be kept. */
  inNamespace(kind: KindKey, namespace: string): Bucket;
  coverage(kind: KindKey): Coverage | undefined;
  /** Whether the kind was listed there, so that a missing object is absent and not unknown. */
  knows(kind: KindKey, namespace?: string): boolean;
  /** Whether at least this long has passed. There is no `now`: a result must say when it would change. */
  hasLasted(since: number, milliseconds: number): boolean;
}

const NO_OBJECTS: Bucket = new Map();

/** Reads the live state of every cluster at one point in time. */
export class Live {
  readonly #clusters: Clusters;
  readonly #now: number;
  readonly #log: ReadLog | undefined;
  readonly #readers = new Map<string, ClusterReader>();

  constructor(clusters: Clusters, now: number, log?: ReadLog) {
    this.#clusters = clusters;
    this.#now = now;
    this.#log = log;
  }

  /** A cluster that is not connected has a reader that knows nothing. */
  cluster(id: string): ClusterReader {
    let reader = this.#readers.get(id);
    if (!reader) this.#readers.set(id, (reader = this.#readerOf(id)));
    return reader;
  }

  get(ref: Ref): LiveObject | undefined {
    return this.cluster(clusterOf(ref)).get(kindKey(ref), ref.namespace, ref.name);
  }

  isConnected(id: string): boolean {
    return this.#clusters.has(id);
  }

  hasLasted(since: number, milliseconds: number): boolean {
    this.#log?.deadline(since + milliseconds);
    return this.#now >= since + milliseconds;
  }

  #readerOf(id: string): ClusterReader {
    const kinds = this.#clusters.get(id)?.kinds;
    const coverage = (kind: KindKey) => {
      this.#log?.coverage(id, kind);
      return kinds?.get(kind)?.coverage;
    };
    return {
      id,
      coverage,
      get: (kind, namespace = "", name) => {
        this.#log?.objects(id, kind, namespace, name);
        return kinds?.get(kind)?.namespaces.get(namespace)?.get(name);
      },
      list: (kind, namespace) => {
        this.#log?.objects(id, kind, namespace);
        const table = kinds?.get(kind);
        return namespace === undefined ? objectsIn(table) : [...(table?.namespaces.get(namespace)?.values() ?? [])];
      },
      inNamespace: (kind, namespace) => {
        this.#log?.objects(id, kind, namespace);
        return kinds?.get(kind)?.namespaces.get(namespace) ?? NO_OBJECTS;
      },
      knows: (kind, namespace) => {
        const known = coverage(kind);
        if (known?.state === "not-served") return true;
        if (!known || !holdsObjects(known)) return false;
        return !known.namespaces || (namespace !== undefined && setOf(known.namespaces).has(namespace));
      },
      hasLasted: (since, milliseconds) => this.hasLasted(since, milliseconds),
    };
  }
}

// A dump lists every kind in the same, possibly long, list of namespaces.
const setOf = byIdentity((namespaces: readonly string[]) => new Set(namespaces));
