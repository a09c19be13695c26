import { textAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, type Ref } from "@/lib/model/ref";
import { withoutCredentials } from "@/server/base/network/git-url";
import { ALL, both, type Tenant } from "../../fetch/tenant";
import type { LiveDefinitions } from "../../model/live-definitions";
import type { PlacedManifest } from "../../model/placed-manifest";
import type { Tenancy, TenancyInput } from "../controller";
import { admitsNamespace, mayCreate, permitsSource } from "./app-project";

interface ProjectBounds {
  tenant: Tenant;
  /** Whether Argo CD would let the unit create that one. */
  mayCreate(child: Ref): boolean;
}

function projectNameOf({ kind, spec }: KubeObject): string {
  return (
    (kind === "ApplicationSet" ? textAt(spec, "template", "spec", "project") : textAt(spec, "project")) || "default"
  );
}

/** Gives undefined if no AppProject bounds the unit: the cluster shows none, or the unit is an administrator's. */
function projectBounds(
  live: LiveDefinitions,
  { ref, manifest }: PlacedManifest,
  hasWorkingFolder: boolean,
): ProjectBounds | undefined {
  const known = live
    .ofKind("argoproj.io/AppProject")
    .filter((project) => clusterOf(project.ref) === clusterOf(ref))
    .map((project) => project.manifest.object);
  const name = projectNameOf(manifest.object);
  const isTemplated = name.includes("{{");
  const named = known.filter(({ metadata }) => isTemplated || metadata.name === name);
  const isBeside = ({ metadata }: KubeObject) => (metadata.namespace ?? ref.namespace) === ref.namespace;
  // A project that only the working folder has is about to be merged.
  const isOpen = isTemplated || (named.length === 0 && hasWorkingFolder);
  if (known.length === 0 || (isOpen && known.some(isBeside))) return undefined;

  const projects = named.some(isBeside)
    ? named.filter(isBeside)
    : named.filter((project) => admitsNamespace(project, ref.namespace));
  const refusal = (url: string) => {
    if (projects.length > 0)
      return {
        reason: `Project ${name} does not permit ${withoutCredentials(url)}.`,
        hint: "Add it to the AppProject's sourceRepos.",
      };
    return {
      reason: `There is no project ${name} that admits the namespace ${ref.namespace}.`,
      hint: "Correct the project's name, or its sourceNamespaces.",
    };
  };
  return {
    tenant: ({ url }) =>
      projects.some((project) => permitsSource(project, url)) ? ALL : { type: "none", ...refusal(url) },
    mayCreate: (child) =>
      clusterOf(child) === clusterOf(ref) &&
      projects.some((project) => ref.kind === "ApplicationSet" || mayCreate(project, child)),
  };
}

export function argoTenancy({ live, unit, hasWorkingFolder, inherited }: TenancyInput): Tenancy {
  const project = projectBounds(live, unit, hasWorkingFolder);
  const tenant = both(inherited, project?.tenant);
  return { tenant, boundsOf: (child) => (!inherited && project?.mayCreate(child) ? undefined : tenant) };
}
