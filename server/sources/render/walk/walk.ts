import { setImmediate as nextTurn } from "node:timers/promises";
import { addTo } from "@/lib/base/collections";
import { scrub } from "@/lib/kube/redact/scrub";
import type { KnownCluster } from "@/lib/model/config";
import {
  HOME_CLUSTER,
  clusterOf,
  kindKey,
  kindKeyOf,
  parseKindKey,
  refOf,
  unitId,
  type KindKey,
} from "@/lib/model/ref";
import type { Manifest, RenderedUnit } from "@/lib/model/rendering";
import { LIMITS } from "@/server/base/limits";
import { Memo } from "@/server/base/memo";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { attempt } from "../model/contents";
import type { LiveDefinitions } from "../model/live-definitions";
import type { PlacedManifest } from "../model/placed-manifest";
import type { RenderContext, UnitContents, UnitInput } from "../renderers/controller";
import { rendererFor } from "../renderers/controllers";
import type { Tenancy } from "../renderers/controller";
import { declaredAmong, heldBy, tenancyOf } from "./tenancy";
import { EstateTotals } from "./estate-total";
import { Progress } from "./progress";
import { summaryOf } from "./summary";

export interface WalkContext extends RenderContext {
  progress: Progress;
  signal?: AbortSignal;
}

type Destination = NonNullable<UnitContents["destination"]>;

interface Pending extends PlacedManifest {
  id: string;
  parent?: string;
  depth: number;
  tenancy: Tenancy;
}

/** Plain folders render without ever waiting, and a server must go on answering meanwhile. */
const LONGEST_TURN_MS = 25;

function place(live: LiveDefinitions, manifest: Manifest, { cluster, namespace }: Destination): PlacedManifest {
  const ref = refOf(manifest.object, cluster);
  if (ref.namespace) return { ref, manifest };
  const namesakes = namespace ? [] : live.ofKind(kindKey(ref)).filter((other) => other.ref.name === ref.name);
  const filled = namespace ?? namesakes[0]?.ref.namespace ?? rendererFor(manifest.object)?.defaultNamespace;
  return { ref: refOf({ ...manifest.object, metadata: { name: ref.name, namespace: filled } }, cluster), manifest };
}

export function unitsAmong(
  live: LiveDefinitions,
  manifests: readonly Manifest[],
  destination: Destination = { cluster: HOME_CLUSTER },
): PlacedManifest[] {
  return summaryOf(manifests).units.map((manifest) => place(live, manifest, destination));
}

/** Renders units level by level, so that each has the same parent whichever program ends first. */
export class Walk {
  readonly units: RenderedUnit[] = [];
  readonly clusters: KnownCluster[] = [];
  readonly folders = new Set<string>();
  readonly assumptions = new Set<string>();
  /** For a unit that was reached already, the other units that hold it. */
  readonly claims = new Map<string, string[]>();
  readonly #seen = new Set<string>();
  readonly #batches: { manifests: readonly Manifest[]; destination: Destination }[];
  readonly #index = new Map<KindKey, PlacedManifest[]>();
  readonly #totals = new EstateTotals();
  #turnStart = performance.now();

  constructor(
    private readonly context: WalkContext,
    bootstrap: readonly Manifest[],
  ) {
    this.#batches = [{ manifests: bootstrap, destination: { cluster: HOME_CLUSTER } }];
  }

  objectsOf(key: KindKey): readonly PlacedManifest[] {
    const known = this.#index.get(key);
    if (known) return known;
    const { kind } = parseKindKey(key);
    const fromGit = this.#batches.flatMap(({ manifests, destination }) =>
      manifests
        .filter(({ object }) => object.kind === kind && kindKeyOf(object) === key)
        .map((manifest) => place(this.context.live, manifest, destination)),
    );
    const all = [...fromGit, ...this.context.live.ofKind(key)];
    this.#index.set(key, all);
    return all;
  }

  #inputOf({ ref, manifest, tenancy: { tenant, share } }: Pending): UnitInput {
    const { fetcher, tools } = this.context;
    const context =
      tenant || share
        ? { ...this.context, fetcher: fetcher.limitedTo(tenant, share), tools: tools.forShare(share) }
        : this.context;
    return { context, ref, manifest, live: context.live.find(ref)?.whole, objectsOf: (kind) => this.objectsOf(kind) };
  }

  /** The units among `found` that are still to be rendered. */
  #enqueue(found: readonly PlacedManifest[], parent?: Pending): Pending[] {
    const { live, fetcher } = this.context;
    const hasWorkingFolder = fetcher.working !== undefined;
    // Of two definitions in one place, the controller applies the last.
    return [...new Map(found.map((placed) => [unitId(placed.ref), placed]))].flatMap(([id, { ref, manifest }]) => {
      if (this.#seen.has(id)) {
        if (parent) addTo(this.claims, id, parent.id);
        return [];
      }
      this.#seen.add(id);
      // With no working folder, the subject is what the cluster is doing, and that follows its own copy.
      const running = hasWorkingFolder ? undefined : live.find(ref)?.placed.manifest;
      const definition = running ? { ...manifest, object: running.object } : manifest;
      const tenancy = tenancyOf(this.context, { ref, manifest: definition }, parent?.tenancy);
      return [{ id, ref, manifest: definition, parent: parent?.id, depth: parent ? parent.depth + 1 : 0, tenancy }];
    });
  }

  async #render(unit: Pending): Promise<UnitContents> {
    const { signal, progress } = this.context;
    if (performance.now() - this.#turnStart > LONGEST_TURN_MS) {
      await nextTurn();
      this.#turnStart = performance.now();
    }
    signal?.throwIfAborted();
    const contents = await attempt({ type: "path", name: unit.ref.name, source: unit.manifest.source }, async () => {
      if (unit.depth >= LIMITS.unitDepth) throw new Broken(`Units nest more than ${LIMITS.unitDepth} deep.`);
      this.#totals.requireRoom(unit.tenancy.share);
      try {
        const renderer = rendererFor(unit.manifest.object);
        if (!renderer) throw new Error("it is no unit");
        const rendered = await renderer.render(this.#inputOf(unit));
        this.#totals.add(rendered.manifests, unit.tenancy.share);
        return rendered;
      } catch (error) {
        signal?.throwIfAborted();
        if (error instanceof Broken || error instanceof Unavailable) throw error;
        throw new Unavailable(`Wavegate could not render it: ${scrub((error as Error).message)}`);
      }
    });
    progress.finish(unit.id);
    return contents;
  }

  #record(unit: Pending, contents: UnitContents): Pending[] {
    const { unread, revision, newerRevision, destination = { cluster: clusterOf(unit.ref) } } = contents;
    const { manifests, leftOut } = heldBy(
      unit.tenancy,
      contents.manifests,
      (one) => place(this.context.live, one, destination).ref,
    );
    const children = unitsAmong(this.context.live, manifests, destination);
    const tooMany = this.#totals.refuseUnits(children.length, this.#seen.size, unit.tenancy.share);
    const failures = tooMany
      ? [...contents.failures, { message: tooMany, source: unit.manifest.source }]
      : contents.failures;
    const probedApis = contents.probedApis?.length ? [...new Set(contents.probedApis)] : undefined;
    const { ref, manifest: definition, parent } = unit;
    this.units.push({
      ref,
      definition,
      parent,
      manifests,
      unread,
      failures,
      revision,
      newerRevision,
      origin: contents.origin,
      probedApis,
      ...(leftOut && { leftOut }),
    });
    this.#batches.push({ manifests, destination });
    // A registered cluster changes what every unit's destination means.
    if (unit.tenancy.share === undefined) for (const cluster of contents.clusters ?? []) this.clusters.push(cluster);
    for (const folder of contents.folders ?? []) this.folders.add(folder);
    for (const assumption of contents.assumptions ?? []) this.assumptions.add(assumption);
    return tooMany ? [] : this.#enqueue(children, unit);
  }

  /** Renders those of `tops` that were not reached yet, and all below them. */
  async from(tops: readonly PlacedManifest[]): Promise<this> {
    const { slots } = this.context.fetcher;
    for (let pending = this.#enqueue(tops); pending.length > 0;) {
      const delays = pending.map((unit) => rendererFor(unit.manifest.object)?.delay?.(this.#inputOf(unit)) ?? 0);
      const least = delays.reduce((a, b) => Math.min(a, b));
      const level = pending.filter((_, at) => delays[at] === least);
      const waiting = pending.filter((_, at) => delays[at] !== least);
      for (const { id } of level) this.context.progress.expect(id);
      const rendered = await Promise.all(
        level.map((unit) => slots.run(unit.tenancy.share, async () => ({ unit, contents: await this.#render(unit) }))),
      );
      pending = [...waiting, ...rendered.flatMap(({ unit, contents }) => this.#record(unit, contents))];
      this.#index.clear();
    }
    return this;
  }
}

/** The tops that another unit holds. One that holds itself, or the first of a cycle, stays a top. */
function adoptedTops({ units, claims }: Walk): Set<string> {
  const parents = new Map(units.map(({ ref, parent }) => [unitId(ref), parent]));
  const isAbove = (id: string, other: string | undefined): boolean =>
    other !== undefined && (other === id || isAbove(id, parents.get(other)));
  const adopted = new Set<string>();
  for (const [id, parent] of [...parents].reverse()) {
    const holder = parent === undefined ? claims.get(id)?.find((claimant) => !isAbove(id, claimant)) : undefined;
    if (holder === undefined) continue;
    parents.set(id, holder);
    adopted.add(id);
  }
  return adopted;
}

/** With tenants and no cluster to ask, their bounds are found by a walk that knows none, and so fetches nothing. */
export function forFirstLook(context: WalkContext): WalkContext | undefined {
  const { config, fetcher, destinations, live } = context;
  if (!config.hasTenants || destinations?.size || live.units.length > 0) return undefined;
  const unbounded = { ...config, hasTenants: false };
  return { ...context, config: unbounded, fetcher: fetcher.localOnly(), memo: new Memo(), progress: new Progress() };
}

/** Walks from each group of tops in turn. A top that turns out to be another's child is rendered as that child. */
export async function walkEstate(
  context: WalkContext,
  bootstrap: readonly Manifest[],
  groups: readonly (readonly PlacedManifest[])[],
): Promise<Walk> {
  const walkIn = async (within: WalkContext, order: typeof groups) => {
    const result = new Walk(within, bootstrap);
    for (const tops of order) await result.from(tops);
    return result;
  };
  const looking = forFirstLook(context);
  const look = looking && (await walkIn(looking, groups));
  const declared = look && declaredAmong((kind) => look.objectsOf(kind));
  const walk = (order: typeof groups) => walkIn({ ...context, declared }, order);
  const first = await walk(groups);
  const adopted = adoptedTops(first);
  if (adopted.size === 0) return first;
  const tops = first.units.filter(({ ref, parent }) => parent === undefined && !adopted.has(unitId(ref)));
  return walk([tops.map(({ ref, definition }) => ({ ref, manifest: definition })), ...groups]);
}
