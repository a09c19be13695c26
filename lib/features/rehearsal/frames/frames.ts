import type { ClusterState, Coverage, KindTable, LiveObject } from "@/lib/model/cluster";
import { memoize } from "@/lib/base/collections";
import { NOTHING_SEEN, type Estate } from "@/lib/model/estate";
import { KIND } from "@/lib/model/kinds";
import { versionOf } from "@/lib/model/kube";
import { clusterOf, kindKeyOf, refKey, type KindKey, type Ref } from "@/lib/model/ref";
import type { Report } from "@/lib/model/report";
import type { Resource, Unit } from "@/lib/model/unit";
import { reportOf } from "@/lib/analysis/report/report";
import { Pass } from "@/lib/analysis/status/pass";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Deletion } from "../deletions";
import type { World } from "../world";
import { objectOf, objectsOfResource } from "./resource-objects";
import { overdueAt, syncAt } from "./simulated-sync";

/** When a simulated rebuild starts. It is no time that a real cluster could be at. */
export const ORIGIN = Date.UTC(2000, 0, 1);

const LISTED: Coverage = { state: "listed" };
const NOT_SERVED: Coverage = { state: "not-served" };

const stamp = (at: number) => new Date(ORIGIN + at).toISOString();

type Tables = Map<KindKey, Map<string, Map<string, LiveObject>>>;

/** Turns a run, at any simulated time, into an Estate, and that into a Report. */
export class Frames {
  readonly #world: World;
  readonly #identity = {};
  /** A resource keeps its objects until it moves on, so that the analysis can keep what it made of them. */
  readonly #objects = new Map<Resource, { stage: string; objects: LiveObject[] }>();
  #pass: Pass | undefined;

  readonly #deletions: ReadonlyMap<string, Deletion> | undefined;

  /** With `deletions`, the objects go at their times. */
  constructor(world: World, deletions?: ReadonlyMap<string, Deletion>) {
    this.#deletions = deletions;
    this.#world = world;
  }

  estateAt(at: number): Estate {
    const world = this.#world;
    const tables = new Map<string, Tables>();
    const tableOf = memoize((cluster: string) =>
      memoize((kind: KindKey) => {
        const table = new Map<string, Map<string, LiveObject>>();
        tables.set(cluster, (tables.get(cluster) ?? (new Map() as Tables)).set(kind, table));
        return table;
      }),
    );
    const put = (cluster: string, object: LiveObject) => {
      const table = tableOf(cluster)(kindKeyOf(object));
      const { namespace = "", name } = object.metadata;
      table.set(namespace, (table.get(namespace) ?? new Map<string, LiveObject>()).set(name, object));
    };
    for (const [unit, { steps }] of world.script.units) {
      for (const kind of [KIND.namespace, KIND.crd]) tableOf(unit.cluster)(kind);
      for (const resource of steps.flat()) {
        tableOf(clusterOf(resource.ref))(resource.kind);
        for (const object of this.#remaining(resource.ref, this.#objectsOf(resource, at), at))
          put(clusterOf(resource.ref), object);
      }
    }
    // Last, since a root that manages itself is one of its own resources too.
    for (const unit of world.script.units.keys())
      if (world.unit(unit).created.at <= at)
        for (const object of this.#remaining(unit.ref, [this.#objectOfUnit(unit, at)], at))
          put(clusterOf(unit.ref), object);

    const clusters = new Map([...tables].map(([id, kinds]) => [id, this.#clusterOf(id, kinds, at)]));
    return { ...world.script.estate, now: ORIGIN + at, clusters, seen: NOTHING_SEEN };
  }

  /** As `createAnalyzer` would give it, on the structure that was rehearsed. */
  reportAt(at: number): Report {
    this.#pass = new Pass(this.#world.script.structure, this.estateAt(at), this.#pass);
    return reportOf(this.#pass);
  }

  #remaining(ref: Ref, objects: LiveObject[], at: number): LiveObject[] {
    const deletion = this.#deletions?.get(refKey(ref));
    if (!deletion || at < deletion.at) return objects;
    const deletionTimestamp = stamp(deletion.at);
    return at < deletion.goneAt
      ? objects.map((one) => ({ ...one, metadata: { ...one.metadata, deletionTimestamp } }))
      : [];
  }

  #objectsOf(resource: Resource, at: number): LiveObject[] {
    const world = this.#world;
    const { applied, served, ready, passed } = world.resource(resource);
    if (resource.child || resource.inferred?.part === "crds") return [];
    const groups = world.script.structure.operators.get(resource)?.groups ?? [];
    // Until it is updated, its old version runs.
    const asBefore = { createdAt: stamp(0), servedAt: stamp(0), readyAt: stamp(0), passed: true, groups };
    if (applied.at > at) return world.script.running?.(resource) ? objectsOfResource(resource, asBefore) : [];
    const overdue = overdueAt(resource, world);
    const stage = [served.at <= at, ready.at <= at, passed.at <= at, overdue <= at].join();
    const known = this.#objects.get(resource);
    if (known?.stage === stage) return known.objects;
    const objects = objectsOfResource(resource, {
      createdAt: stamp(applied.at),
      servedAt: served.at <= at ? stamp(served.at) : undefined,
      readyAt: ready.at <= at ? stamp(ready.at) : undefined,
      passed: passed.at <= at,
      overdueAt: overdue <= at ? stamp(overdue) : undefined,
      groups,
    });
    this.#objects.set(resource, { stage, objects });
    return objects;
  }

  #objectOfUnit(unit: Unit, at: number): LiveObject {
    const { ref, definition, controller } = unit;
    const createdAt = stamp(this.#world.unit(unit).created.at);
    return {
      ...objectOf(ref, versionOf(definition.apiVersion), createdAt, definition),
      status: CONTROLLERS[controller].simulation.statusOf(syncAt(this.#world, unit, at, stamp)),
    };
  }

  #clusterOf(id: string, tables: Tables, at: number): ClusterState {
    const { script } = this.#world;
    const inventory = script.structure.contexts.get(id)?.inventory;
    const isServed = (kind: KindKey) =>
      (inventory?.ofKind(kind) ?? []).some(
        (resource) =>
          !script.unserved.has(resource) &&
          !script.toBeApplied
            .get(resource)
            ?.some(({ type, offers }) => type === "crd" && this.#world.met(offers).at > at),
      );
    const coverageOf = (kind: KindKey, size: number): Coverage => {
      // The platform may bring an OperatorGroup, so only a namespace that is given one can be said to lack it.
      if (kind === KIND.operatorGroup)
        return { ...LISTED, namespaces: inventory?.ofKind(kind).map(({ ref }) => ref.namespace ?? "") };
      return size > 0 || isServed(kind) ? LISTED : inventory?.ofKind(kind).length ? NOT_SERVED : LISTED;
    };
    const kinds = new Map<KindKey, KindTable>();
    for (const [kind, namespaces] of tables)
      kinds.set(kind, { coverage: coverageOf(kind, namespaces.size), namespaces });
    const connection = { state: "recorded", since: ORIGIN } as const;
    return { id, origin: "a simulation", connection, kinds, structure: this.#identity };
  }
}
