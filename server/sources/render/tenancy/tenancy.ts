import { isDeepStrictEqual } from "node:util";
import { DEFAULT_NAMESPACE } from "@/lib/controllers/flux/kinds";
import { isFields, textAt } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";
import { both, type Tenant } from "../fetch/tenant";
import type { LiveDefinitions } from "../model/live-definitions";
import type { PlacedManifest } from "../model/placed-manifest";
import { projectBounds } from "./argocd";
import { fluxTenant } from "./flux";

export interface Tenancy {
  /** A unit with no tenant may read whatever the user may. */
  tenant?: Tenant;
  /** What binds a unit among its manifests, besides that unit's own bounds. */
  boundsOf(child: Ref): Tenant | undefined;
}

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

  if (ref.group === "argoproj.io") {
    const project = projectBounds(live, unit, hasWorkingFolder);
    const tenant = both(inherited, project?.tenant);
    return { tenant, boundsOf: (child) => (!inherited && project?.mayCreate(child) ? undefined : tenant) };
  }
  const isFromGit = manifest.source !== undefined && (hasWorkingFolder || !running);
  const isWrittenByAdministrator = ref.namespace === DEFAULT_NAMESPACE || (isFromGit && !holder?.tenant);
  // Without an account of its own, Flux applies a unit as the cluster's administrator.
  const isTrusted = isWrittenByAdministrator && !textAt(manifest.object, "spec", "serviceAccountName");
  const tenant = inherited ?? (isTrusted ? undefined : fluxTenant(live, unit));
  return { tenant, boundsOf: () => tenant };
}
