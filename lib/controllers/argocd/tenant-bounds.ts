import { KIND } from "@/lib/model/kinds";
import { textAt, valueAt, type KubeObject } from "@/lib/model/kube";
import { clusterOf, type Ref } from "@/lib/model/ref";
import { UNBOUNDED, type Bounds } from "../bounds";
import { admitsNamespace, permitsNamespace, permittedBy, withholdsProjects } from "./app-project";
import type { Definition, Surroundings } from "./definition";
import { instanceFor } from "./settings/instance-for";
import type { Destination } from "./tasks";

function projectNamed(name: string, { ref, object }: Definition, { live, settings }: Surroundings) {
  const cluster = live.cluster(clusterOf(ref));
  for (const namespace of [ref.namespace, instanceFor(settings, object).namespace]) {
    const project = namespace ? cluster.get(KIND.appProject, namespace, name) : undefined;
    if (project) return project;
  }
  return cluster.list(KIND.appProject).find(({ metadata }) => metadata.name === name);
}

/** While what was rendered and what is live differ in their tenant, the unit is a mix of two, and neither's to see. */
export function isChangingHands({ ref, object, live }: Definition, ...field: string[]): boolean {
  const path = ref.kind === "ApplicationSet" ? ["spec", "template", "spec", ...field] : ["spec", ...field];
  return live !== undefined && textAt(live, ...path) !== textAt(object, ...path);
}

/** Anyone can name a project, and must not get before its viewers by that. */
export function admittedProject(name: string | undefined, definition: Definition, surroundings: Surroundings) {
  if (surroundings.hasTenants && isChangingHands(definition, "project")) return undefined;
  const project = name && surroundings.hasTenants ? projectNamed(name, definition, surroundings) : undefined;
  return project && !admitsNamespace(project, definition.ref.namespace) ? undefined : name;
}

/** The Application that Argo CD has marked an object with. A mark can be copied, but not put on another's object. */
function markOf({ metadata }: KubeObject): string | undefined {
  return (
    metadata.annotations?.["argocd.argoproj.io/tracking-id"]?.split(":")[0] ??
    metadata.labels?.["app.kubernetes.io/instance"]
  );
}

/** With no project to go by, an Application has the namespaces that Argo CD has applied something to for it. */
function provenBounds({ ref }: Definition, to: Destination, named: readonly Ref[], surroundings: Surroundings): Bounds {
  const { live } = surroundings;
  const isApplied = (object: Ref) => {
    const found = live.get(object);
    return found !== undefined && [ref.name, `${ref.namespace}_${ref.name}`].includes(markOf(found) ?? "");
  };
  const namespaces = new Set(named.filter(isApplied).map(({ namespace }) => namespace));
  const home = live.cluster(clusterOf(ref));
  const hasNoProjects = home.list(KIND.appProject).length === 0 && !withholdsProjects(home.coverage(KIND.appProject));
  const reaches = (namespace: string) => namespaces.has(namespace) || (hasNoProjects && namespace === to.namespace);
  const isBeside = ({ namespace }: Ref) => namespace !== undefined && reaches(namespace);
  return { reaches, holds: (object) => isBeside(object) || isApplied(object) || (hasNoProjects && !live.get(object)) };
}

/** `named` is what the Application's manifests or its status list. */
export function boundsOf(
  definition: Definition,
  project: string,
  to: Destination,
  named: readonly { ref: Ref }[],
  surroundings: Surroundings,
): Bounds {
  const { ref, assumed } = definition;
  if (!surroundings.hasTenants || assumed || !surroundings.live.isConnected(clusterOf(ref))) return UNBOUNDED;
  const found = projectNamed(project, definition, surroundings);
  if (!found || !valueAt(found, "spec", "destinations") || !admitsNamespace(found, ref.namespace))
    return provenBounds(
      definition,
      to,
      named.map((each) => each.ref),
      surroundings,
    );
  const place = { cluster: to.cluster, holder: clusterOf(ref), known: surroundings.clusters };
  return {
    holds: permittedBy(found, place),
    reaches: (namespace) => permitsNamespace(found, namespace, place),
  };
}
