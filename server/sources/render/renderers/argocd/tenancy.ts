import { permittedBy, withholdsProjects } from "@/lib/controllers/argocd/app-project";
import { destinationClusterOf } from "@/lib/controllers/argocd/application-spec";
import { KIND } from "@/lib/model/kinds";
import { textAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, type Ref } from "@/lib/model/ref";
import { cloneIdentity, withoutCredentials } from "@/server/base/network/git-url";
import { ALL, both, PUBLIC, type Grant, type Tenant } from "../../fetch/tenant";
import type { Tenancy, TenancyInput } from "../controller";
import { sourcesOf } from "./source";
import { admitting, isBeside, permitsSource, projectsBeside } from "./source-repos";
import { claimedUrls } from "./synced-urls";

interface ProjectBounds extends Pick<Tenancy, "mayHold"> {
  tenant: Tenant;
  /** Whether Argo CD would let the unit create that one. */
  mayCreate(child: Ref): boolean;
  /** Its project may create Applications of any project. */
  isAdministrator?: boolean;
}

const WITHOUT_PROJECTS: Grant = {
  ...PUBLIC,
  why: "Your credentials are not used for it, since Wavegate cannot read its AppProject.",
};

function projectNameOf({ kind, spec }: KubeObject): string {
  return (
    (kind === "ApplicationSet" ? textAt(spec, "template", "spec", "project") : textAt(spec, "project")) || "default"
  );
}

/** Where no AppProject is to be seen. Gives undefined if there is none to keep to, and nobody to keep apart. */
function boundsWithoutProjects({ live, unit, context }: TenancyInput): ProjectBounds | undefined {
  const { ref, manifest } = unit;
  const cluster = context.destinations?.get(clusterOf(ref));
  const coverage = cluster?.kinds?.get(KIND.appProject)?.coverage;
  const isWithheld = withholdsProjects(coverage);
  const isRefused = isWithheld && coverage?.namespaces === undefined;
  if (!context.config.hasTenants && !isRefused) return undefined;
  const running = live.find(ref)?.whole;
  const hasSynced = (url: string) => running && claimedUrls(running).map(cloneIdentity).includes(cloneIdentity(url));
  const namespace = textAt(manifest.object, "spec", "destination", "namespace");
  return {
    tenant: ({ type, url, local }) => {
      const isAtHand = local === "stand-in" ? hasSynced(url) : local && type !== "chart";
      return isAtHand && !isWithheld ? ALL : WITHOUT_PROJECTS;
    },
    mayCreate: () => false,
    mayHold:
      isWithheld && ref.kind !== "ApplicationSet"
        ? (object) => object.namespace !== undefined && object.namespace === namespace && namespace !== ref.namespace
        : undefined,
  };
}

/** Gives undefined if no AppProject bounds the unit, as for one of an administrator. */
function projectBounds(input: TenancyInput): ProjectBounds | undefined {
  const { live, unit, hasWorkingFolder, holder, context } = input;
  const { ref, manifest } = unit;
  const known = projectsBeside(context.declared ?? live, ref);
  const name = projectNameOf(manifest.object);
  const isTemplated = name.includes("{{");
  const named = known.filter(({ metadata }) => isTemplated || metadata.name === name);
  // Argo CD makes this one itself, and it permits everything.
  if (context.declared && name === "default" && named.length === 0) return undefined;
  if (known.length === 0) return boundsWithoutProjects(input);
  const isFromAdministrator = manifest.source !== undefined && holder?.share === undefined;
  // A project that only the working folder has is about to be merged.
  const isPending =
    named.length === 0 && hasWorkingFolder && (!context.config.hasTenants || (isFromAdministrator && !live.find(ref)));
  if ((isTemplated || isPending) && known.some((project) => isBeside(project, ref))) return undefined;

  const projects = admitting(named, ref);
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
  const permitsOn = (cluster: string) => {
    const tests = projects.map((project) =>
      permittedBy(project, { cluster, holder: clusterOf(ref), known: context.clusters }),
    );
    return (object: Ref) => tests.some((test) => test(object));
  };
  const permits = permitsOn(clusterOf(ref));
  const isSet = ref.kind === "ApplicationSet";
  const isOwnChart = (chart?: string) => sourcesOf(manifest.object).some((source) => chart && source.chart === chart);
  return {
    tenant: ({ url, local, name: chart }) =>
      projects.some((project) => permitsSource(project, url)) || (local && isFromAdministrator && isOwnChart(chart))
        ? ALL
        : { type: "none", ...refusal(url) },
    mayCreate: (child) => clusterOf(child) === clusterOf(ref) && (isSet ? projects.length > 0 : permits(child)),
    mayHold: isSet ? undefined : permitsOn(destinationClusterOf(manifest.object, context.clusters, clusterOf(ref))),
    isAdministrator: projects.some(({ metadata }) =>
      permits({ ...ref, kind: "Application", namespace: metadata.namespace ?? ref.namespace }),
    ),
  };
}

export function argoTenancy(input: TenancyInput): Tenancy {
  const { unit, inherited } = input;
  const project = projectBounds(input);
  const tenant = both(inherited, project?.tenant);
  return {
    tenant,
    boundsOf: (child) => (!inherited && project?.mayCreate(child) ? undefined : tenant),
    share: project && !project.isAdministrator ? `project ${projectNameOf(unit.manifest.object)}` : undefined,
    mayHold: project?.mayHold,
  };
}
