import { isDeepStrictEqual } from "node:util";
import { isFields } from "@/lib/model/kube";
import type { LiveDefinitions } from "../model/live-definitions";
import type { PlacedManifest } from "../model/placed-manifest";
import type { Tenancy } from "../renderers/controller";
import { controllerOf } from "../renderers/controllers";

/** The API server adds defaults to what was written. */
function agrees(written: unknown, live: unknown): boolean {
  if (!isFields(written) || !isFields(live)) return isDeepStrictEqual(written, live);
  return Object.entries(written).every(([key, value]) => agrees(value, live[key]));
}

/**
 * A unit is rendered from its holder's manifests before any controller has accepted it, and it could name any project
 * or namespace. So it keeps its holder's bounds, unless the cluster has it or the holder is allowed to create it.
 */
export function tenancyOf(
  live: LiveDefinitions,
  unit: PlacedManifest,
  hasWorkingFolder: boolean,
  holder?: Tenancy,
): Tenancy {
  const { ref, manifest } = unit;
  const running = live.find(ref)?.whole;
  const isApplied = running !== undefined && agrees(manifest.object.spec, running.spec);
  const inherited = isApplied ? undefined : holder?.boundsOf(ref);
  const own = controllerOf(manifest.object)?.tenancyOf({ live, unit, hasWorkingFolder, holder, inherited });
  return own ?? { tenant: inherited, boundsOf: () => inherited };
}
