import type { LiveObject } from "@/lib/model/cluster";
import type { Estate } from "@/lib/model/estate";
import { objectsIn } from "@/lib/model/kind-table";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import { clusterOf, kindKey, refOf, unitId, type KindKey, type Ref, type Source } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { Installation } from "./installation";
import { FLUX_UNIT_KINDS } from "./kinds";
import { destinationOf } from "./spec";

/** A Kustomization, HelmRelease or ResourceSet, as Git and the cluster have it. */
export interface Definition {
  id: string;
  ref: Ref;
  /** What Git wants, else what is live. */
  object: KubeObject;
  source?: Source;
  destination: string;
  rendered?: RenderedUnit;
  live?: LiveObject;
}

/** What every unit's translation needs to know of the rest of the estate. */
export interface FluxContext {
  estate: Estate;
  /** Every Flux definition, by unit id. */
  definitions: ReadonlyMap<string, Definition>;
  installation: Installation;
  /** Whether the kind's CRD gives new objects a status that kstatus does not pass. */
  startsUnready(kind: KindKey): boolean;
}

type Inputs = Pick<Estate, "rendering" | "clusters">;

export function liveObjects({ clusters }: Pick<Estate, "clusters">, kind: KindKey): LiveObject[] {
  const buckets = [...clusters.values()].flatMap((cluster) => [
    ...(cluster.kinds.get(kind)?.namespaces.values() ?? []),
  ]);
  return buckets.flatMap((bucket) => [...bucket.values()]);
}

export function liveObject({ clusters }: Pick<Estate, "clusters">, ref: Ref): LiveObject | undefined {
  const table = clusters.get(clusterOf(ref))?.kinds.get(kindKey(ref));
  return table?.namespaces.get(ref.namespace ?? "")?.get(ref.name);
}

/** Flux's definitions by unit id, those from Git first. */
export function definitionsOf(inputs: Inputs, known: Estate["config"]["clusters"] = []): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  const add = (ref: Ref, object: KubeObject, rest: Partial<Definition>) => {
    const id = unitId(ref);
    definitions.set(id, { id, ref, object, destination: destinationOf(object, ref, known), ...rest });
  };
  for (const rendered of inputs.rendering?.units ?? []) {
    const { ref, definition } = rendered;
    if (!FLUX_UNIT_KINDS.includes(kindKey(ref))) continue;
    const live = liveObject(inputs, ref);
    // A definition with no file is one that the renderer assumed, or took from the cluster.
    add(ref, definition.source ? definition.object : (live ?? definition.object), {
      rendered,
      source: definition.source,
      live,
    });
  }
  for (const cluster of inputs.clusters.values())
    for (const kind of FLUX_UNIT_KINDS)
      for (const live of objectsIn(cluster.kinds.get(kind))) {
        const ref = refOf(live, cluster.id);
        if (!definitions.has(unitId(ref))) add(ref, live, { live });
      }
  return definitions;
}

export function definitionAt(context: FluxContext, ref: Ref): Definition | undefined {
  return FLUX_UNIT_KINDS.includes(kindKey(ref)) ? context.definitions.get(unitId(ref)) : undefined;
}

/** Every object in Git, then the live ones that can set up Flux or define a kind. */
export function* settingObjects(estate: Estate): Generator<KubeObject> {
  const { units = [], bootstrap = [], settings = [] } = estate.rendering ?? {};
  for (const manifests of [settings, bootstrap, ...units.map((unit) => unit.manifests)])
    for (const { object } of manifests) yield object;
  yield* liveObjects(estate, KIND.deployment);
  yield* liveObjects(estate, KIND.crd);
}
