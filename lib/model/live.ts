import type { ClusterState, Coverage, LiveObject } from "./cluster";
import { clusterOf, kindKey, type KindKey, type Ref } from "./ref";

type Clusters = ReadonlyMap<string, ClusterState>;

/** Tells whether something that was read still has the same value. */
type Read = (clusters: Clusters) => boolean;

/** The only way for the analysis to read one cluster. */
export interface ClusterReader {
  readonly id: string;
  get(kind: KindKey, namespace: string | undefined, name: string): LiveObject | undefined;
  /** Without a namespace: all of them. */
  list(kind: KindKey, namespace?: string): LiveObject[];
  coverage(kind: KindKey): Coverage | undefined;
  /** Whether the kind was listed there, so that a missing object is absent and not unknown. */
  knows(kind: KindKey, namespace?: string): boolean;
  /** Whether at least this long has passed. There is no `now`: a result must say when it would change. */
  hasLasted(since: number, milliseconds: number): boolean;
}

/** Reads live state and remembers what was read, so that a result is kept until its own inputs change. */
export class Live {
  readonly #clusters: Clusters;
  readonly #now: number;
  readonly #readers = new Map<string, ClusterReader>();
  readonly #reads: Read[] = [];
  #validUntil = Infinity;

  constructor(clusters: Clusters, now: number) {
    this.#clusters = clusters;
    this.#now = now;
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
    return this.#read((clusters) => clusters.has(id));
  }

  hasLasted(since: number, milliseconds: number): boolean {
    const deadline = since + milliseconds;
    if (this.#now < deadline) this.#validUntil = Math.min(this.#validUntil, deadline);
    return this.#now >= deadline;
  }

  /** Whether everything read so far would give the same answers on these clusters at this time. */
  holdsFor(clusters: Clusters, now: number): boolean {
    return now >= this.#now && now < this.#validUntil && this.#reads.every((read) => read(clusters));
  }

  #read<Value>(select: (clusters: Clusters) => Value): Value {
    const value = select(this.#clusters);
    this.#reads.push((clusters) => select(clusters) === value);
    return value;
  }

  #readerOf(id: string): ClusterReader {
    const table = (clusters: Clusters, kind: KindKey) => clusters.get(id)?.kinds.get(kind);
    const coverage = (kind: KindKey) => this.#read((clusters) => table(clusters, kind)?.coverage);
    return {
      id,
      coverage,
      get: (kind, namespace = "", name) =>
        this.#read((clusters) => table(clusters, kind)?.namespaces.get(namespace)?.get(name)),
      list: (kind, namespace) => {
        if (namespace !== undefined)
          return [...(this.#read((clusters) => table(clusters, kind)?.namespaces.get(namespace))?.values() ?? [])];
        const buckets = this.#read((clusters) => table(clusters, kind)?.namespaces)?.values() ?? [];
        return [...buckets].flatMap((bucket) => [...bucket.values()]);
      },
      knows: (kind, namespace) => {
        const known = coverage(kind);
        if (known?.state === "not-served") return true;
        if (known?.state !== "listed" && known?.state !== "stale") return false;
        return !known.namespaces || (namespace !== undefined && known.namespaces.includes(namespace));
      },
      hasLasted: (since, milliseconds) => this.hasLasted(since, milliseconds),
    };
  }
}
