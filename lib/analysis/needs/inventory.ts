import { addTo, groupBy, memoize } from "@/lib/base/collections";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { fieldsAt, matchesSelector } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import type { KindKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { madeBy } from "./made-objects";
import { nonEmpty, offer, type Offer, type Offers } from "./need";
import { podLabelsOf } from "./pod-template";

const keyOf = (namespace: string | undefined, name: string) => `${namespace ?? ""}/${name}`;

/** Up to this many are quicker to look through than to index. */
const FEW = 32;

/** Everything that the units apply to one cluster, by kind and by name. */
export class Inventory {
  readonly resources: readonly Resource[];
  readonly live: ClusterReader;
  /** The names of the Services that operators make, by namespace. */
  readonly madeServices = new Map<string | undefined, Set<string>>();
  readonly #byKind: Map<KindKey, Resource[]>;
  readonly #byNamespace = memoize((kind: KindKey) => groupBy(this.ofKind(kind), ({ ref }) => ref.namespace ?? ""));
  readonly #byName = memoize((neighbours: readonly Resource[]) => groupBy(neighbours, ({ ref }) => ref.name));
  readonly #made = new Map<string, Offer[]>();
  readonly #offers = new Map<string, Offers | undefined>();

  constructor(resources: readonly Resource[], live: ClusterReader) {
    this.resources = resources;
    this.live = live;
    this.#byKind = groupBy(resources, (resource) => resource.kind);
    for (const resource of resources)
      for (const { kind, name, namespace = resource.ref.namespace } of madeBy(resource)) {
        const confidence = resource.inferred ? "catalog" : "certain";
        addTo(
          this.#made,
          `${kind}/${keyOf(namespace, name)}`,
          offer(resource, "ready", "its operator makes that object from it", confidence),
        );
        if (kind === KIND.service)
          this.madeServices.set(namespace, (this.madeServices.get(namespace) ?? new Set<string>()).add(name));
      }
  }

  kinds(): KindKey[] {
    return [...this.#byKind.keys()];
  }

  ofKind(...kinds: readonly KindKey[]): readonly Resource[] {
    const lists = kinds.map((kind) => this.#byKind.get(kind) ?? []);
    return lists.length === 1 ? (lists[0] ?? []) : ([] as Resource[]).concat(...lists);
  }

  inNamespace(kind: KindKey, namespace: string | undefined): readonly Resource[] {
    return this.#byNamespace(kind).get(namespace ?? "") ?? [];
  }

  named(kind: KindKey, namespace: string | undefined, name: string): readonly Resource[] {
    const neighbours = this.inNamespace(kind, namespace);
    if (neighbours.length > FEW) return this.#byName(neighbours).get(name) ?? [];
    return neighbours.filter(({ ref }) => ref.name === name);
  }

  /** The manifests of an object, and whatever makes it at run time. */
  offersOf(kind: KindKey, namespace: string | undefined, name: string, event: "applied" | "ready"): Offers | undefined {
    const key = `${kind}/${keyOf(namespace, name)}`;
    if (!this.#offers.has(key + event)) {
      const direct = this.named(kind, namespace, name).map((resource) =>
        offer(resource, resource.child ? "done" : event, "the manifest names it"),
      );
      this.#offers.set(key + event, nonEmpty([...direct, ...(this.#made.get(key) ?? [])]));
    }
    return this.#offers.get(key + event);
  }

  workloadsBehind(namespace: string, service: string): Resource[] {
    const object =
      this.named(KIND.service, namespace, service)[0]?.object ?? this.live.get(KIND.service, namespace, service);
    const matchLabels = fieldsAt(object, "spec", "selector");
    if (!matchLabels || Object.keys(matchLabels).length === 0) return [];
    return SERVER_KINDS.flatMap((kind) => this.inNamespace(kind, namespace)).filter((workload) =>
      matchesSelector({ matchLabels }, podLabelsOf(workload)),
    );
  }
}
