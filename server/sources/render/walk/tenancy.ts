import { isDeepStrictEqual } from "node:util";
import { isClusterScoped } from "@/lib/kube/catalog/scope";
import { isFields } from "@/lib/model/kube";
import { clusterOf, kindKey, makeRef, type Ref } from "@/lib/model/ref";
import type { Manifest } from "@/lib/model/rendering";
import { LiveDefinitions } from "../model/live-definitions";
import type { PlacedManifest } from "../model/placed-manifest";
import type { RenderContext, Tenancy } from "../renderers/controller";
import { controllerOf, CONTROLLERS } from "../renderers/controllers";

/** The API server adds defaults to what was written. */
function agrees(written: unknown, live: unknown): boolean {
  if (!isFields(written) || !isFields(live)) return isDeepStrictEqual(written, live);
  return Object.entries(written).every(([key, value]) => agrees(value, live[key]));
}

/**
 * A unit is rendered from its holder's manifests before any controller has accepted it, and it could name any project
 * or namespace. So it keeps its holder's bounds, unless the cluster has it or the holder is allowed to create it.
 */
export function tenancyOf(context: RenderContext, unit: PlacedManifest, holder?: Tenancy): Tenancy {
  const { live, fetcher, config } = context;
  const { ref, manifest } = unit;
  const running = live.find(ref)?.whole;
  const isApplied = running !== undefined && agrees(manifest.object.spec, running.spec);
  const inherited = isApplied ? undefined : holder?.boundsOf(ref);
  const hasWorkingFolder = fetcher.working !== undefined;
  const input = { live, unit, hasWorkingFolder, context, holder, inherited };
  const own = controllerOf(manifest.object)?.tenancyOf(input) ?? { tenant: inherited, boundsOf: () => inherited };
  if (!config.hasTenants) return { ...own, share: undefined, mayHold: undefined };
  // A tenant gets no further share by making further units.
  return { ...own, share: holder?.share ?? own.share, mayHold: own.mayHold ?? (inherited && holder?.mayHold) };
}

/**
 * The manifests without those out of bounds, which could pass for another tenant's unit, source, settings or CRD. The
 * analysis knows the scope of custom kinds and what was applied, and decides on the rest.
 */
export function heldBy({ mayHold }: Tenancy, manifests: Manifest[], place: (manifest: Manifest) => Ref) {
  if (!mayHold) return { manifests };
  const outside = new Map<Manifest, Ref>();
  for (const manifest of manifests) {
    const { group, kind, namespace, name, cluster } = place(manifest);
    const isGlobal = isClusterScoped(kindKey({ group, kind }));
    const ref = makeRef(group, kind, isGlobal ? undefined : namespace, name, cluster);
    if ((isGlobal || namespace !== undefined) && !mayHold(ref)) outside.set(manifest, ref);
  }
  if (outside.size === 0) return { manifests };
  return { manifests: manifests.filter((manifest) => !outside.has(manifest)), leftOut: [...outside.values()] };
}

/** The projects and sources among these that the working folder holds. */
export function declaredAmong(objectsOf: (kind: string) => readonly PlacedManifest[]): LiveDefinitions {
  const definitions = CONTROLLERS.flatMap(({ boundingKinds }) => boundingKinds.flatMap(objectsOf))
    .filter(({ manifest: { source } }) => source && !source.repository)
    .map(({ ref: { namespace }, ref, manifest: { object } }) => ({
      object: { ...object, metadata: { ...object.metadata, namespace } },
      cluster: clusterOf(ref),
    }));
  return new LiveDefinitions(definitions, () => false);
}
