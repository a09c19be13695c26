import type { Bucket, ClusterState, Connection, Coverage, KindTable, LiveObject } from "@/lib/model/cluster";
import { HOME_CLUSTER, type KindKey } from "@/lib/model/ref";
import { isSameData } from "@/lib/base/same-data";
import { changesStructure, coverageChangesStructure } from "@/lib/analysis/structure/structure-change";

type Facts = Pick<ClusterState, "origin" | "context" | "connection" | "kubernetesVersion" | "served">;

/** A kind's changes since the last state was given out. A bucket is copied once, on its first write. */
interface Draft {
  coverage: Coverage;
  buckets: Map<string, Map<string, LiveObject>>;
}

const LOADING: Coverage = { state: "loading" };

/** Order follows from the keys alone, so that a watched state and a fresh one are read alike. */
function sorted<Value>(map: Map<string, Value>): Map<string, Value> {
  let previous = "";
  for (const key of map.keys()) {
    if (key < previous) return new Map([...map].sort(([a], [b]) => (a < b ? -1 : 1)));
    previous = key;
  }
  return map;
}

function merged(table: KindTable | undefined, { coverage, buckets }: Draft): KindTable {
  if (table && buckets.size === 0) return { coverage, namespaces: table.namespaces };
  const namespaces = new Map<string, Bucket>(table?.namespaces);
  for (const [namespace, bucket] of buckets) {
    if (bucket.size > 0) namespaces.set(namespace, sorted(bucket));
    else namespaces.delete(namespace);
  }
  return { coverage, namespaces: sorted(namespaces) };
}

/** One cluster's objects, copied on write: a state never changes, and what did not change keeps its identity. */
export class ClusterStore {
  readonly #onChange: () => void;
  readonly #drafts = new Map<KindKey, Draft>();
  #kinds = new Map<KindKey, KindTable>();
  #facts: Facts;
  #structure: object | undefined;
  #state: ClusterState | undefined;

  constructor(origin: string, onChange: () => void) {
    // A Pod's own account is no context that anybody's kubeconfig has.
    const context = origin === HOME_CLUSTER ? undefined : origin;
    this.#facts = { origin, context, connection: { state: "connecting", since: Date.now() } };
    this.#onChange = onChange;
  }

  get connection(): Connection {
    return this.#facts.connection;
  }

  state(id: string): ClusterState {
    if (this.#state?.id === id) return this.#state;
    this.#commit();
    return (this.#state = { id, ...this.#facts, kinds: this.#kinds, structure: (this.#structure ??= {}) });
  }

  get(kind: KindKey, namespace: string, name: string): LiveObject | undefined {
    return this.#bucket(kind, namespace)?.get(name);
  }

  coverage(kind: KindKey): Coverage | undefined {
    return (this.#drafts.get(kind) ?? this.#kinds.get(kind))?.coverage;
  }

  objects(kind: KindKey): LiveObject[] {
    return this.#namespaces(kind).flatMap((namespace) => [...(this.#bucket(kind, namespace)?.values() ?? [])]);
  }

  setFacts(facts: Partial<Facts>): void {
    this.#facts = { ...this.#facts, ...facts };
    this.#changed("served" in facts);
  }

  setCoverage(kind: KindKey, coverage: Omit<Coverage, "since">): void {
    const before = this.coverage(kind);
    const since = before?.state === coverage.state ? before.since : Date.now();
    const after = { ...coverage, since };
    if (isSameData(before, after)) return;
    this.#draft(kind).coverage = after;
    this.#changed(coverageChangesStructure(before, after));
  }

  /** Tells whether more than a status changed. */
  put(kind: KindKey, object: LiveObject): boolean {
    const { namespace = "", name } = object.metadata;
    const before = this.get(kind, namespace, name);
    if (isSameData(before, object)) return false;
    const isReshaped = changesStructure(before, object);
    this.#writable(kind, namespace).set(name, object);
    this.#changed(isReshaped);
    return isReshaped;
  }

  delete(kind: KindKey, namespace: string, name: string): void {
    const before = this.get(kind, namespace, name);
    if (!before) return;
    this.#writable(kind, namespace).delete(name);
    this.#changed(changesStructure(before, undefined));
  }

  /** Makes these the only objects of their kind: in one namespace, or without one everywhere. */
  replace(kind: KindKey, namespace: string | undefined, objects: readonly LiveObject[]): void {
    const before = namespace === undefined ? this.objects(kind) : [...(this.#bucket(kind, namespace)?.values() ?? [])];
    if (before.length > 0) {
      const key = ({ metadata }: LiveObject) => `${metadata.namespace}/${metadata.name}`;
      const kept = new Set(objects.map(key));
      for (const object of before)
        if (!kept.has(key(object))) this.delete(kind, object.metadata.namespace ?? "", object.metadata.name);
    }
    for (const object of objects) this.put(kind, object);
  }

  forget(kind: KindKey): void {
    this.#drafts.delete(kind);
    this.#kinds = new Map(this.#kinds);
    this.#kinds.delete(kind);
    this.#changed(true);
  }

  #namespaces(kind: KindKey): string[] {
    const stored = this.#kinds.get(kind)?.namespaces.keys() ?? [];
    return [...new Set([...stored, ...(this.#drafts.get(kind)?.buckets.keys() ?? [])])];
  }

  #bucket(kind: KindKey, namespace: string): Bucket | undefined {
    return this.#drafts.get(kind)?.buckets.get(namespace) ?? this.#kinds.get(kind)?.namespaces.get(namespace);
  }

  #draft(kind: KindKey): Draft {
    let draft = this.#drafts.get(kind);
    if (!draft) this.#drafts.set(kind, (draft = { coverage: this.coverage(kind) ?? LOADING, buckets: new Map() }));
    return draft;
  }

  #writable(kind: KindKey, namespace: string): Map<string, LiveObject> {
    const { buckets } = this.#draft(kind);
    let bucket = buckets.get(namespace);
    if (!bucket) buckets.set(namespace, (bucket = new Map(this.#bucket(kind, namespace))));
    return bucket;
  }

  #commit(): void {
    if (this.#drafts.size === 0) return;
    const kinds = new Map(this.#kinds);
    for (const [kind, draft] of this.#drafts) kinds.set(kind, merged(kinds.get(kind), draft));
    this.#drafts.clear();
    this.#kinds = sorted(kinds);
  }

  #changed(structurally: boolean): void {
    if (structurally) this.#structure = undefined;
    this.#state = undefined;
    this.#onChange();
  }
}
