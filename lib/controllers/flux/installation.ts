import { fieldsAt, itemsAt, textAt, textsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";

/** How the controllers are set up, where that changes what they do. */
export interface Installation {
  /** The kinds in `--custom-apply-stage-kinds`. */
  customStageKinds: ReadonlySet<KindKey>;
  /** ClusterRoles go with the CRDs, as they do since kustomize-controller 1.7. */
  clusterRolesFirst: boolean;
  /** An undefined variable fails the build, as it does since kustomize-controller 1.9. Absent: not known. */
  strictSubstitution?: boolean;
  /** `readyExpr` adds to the usual test of a dependency, and does not replace it. */
  additiveReadyExpr: boolean;
  /** Helm waits as Helm 3 does: never for custom resources. */
  legacyHelmWait: boolean;
  helmRetriesByDefault: boolean;
}

const CONTROLLERS = ["kustomize-controller", "helm-controller"];

/** The spec of a FluxInstance, or the same fields in the values of the chart that makes one. */
export function instanceSpecOf(object: KubeObject): Fields | undefined {
  if (object.kind === "FluxInstance") return fieldsAt(object, "spec");
  const instance = object.kind === "HelmRelease" ? fieldsAt(object, "spec", "values", "instance") : undefined;
  return ["sync", "distribution", "components"].some((field) => instance?.[field]) ? instance : undefined;
}

export function configuresFlux(object: KubeObject): boolean {
  return object.kind === "Deployment" ? CONTROLLERS.includes(object.metadata.name) : !!instanceSpecOf(object);
}

/** `carriers` are the objects for which `configuresFlux` holds; later ones win. */
export function installationOf(carriers: readonly KubeObject[]): Installation {
  const containers = carriers.flatMap((object) => itemsAt(object, "spec", "template", "spec", "containers"));
  const patches = carriers.flatMap((object) => itemsAt(instanceSpecOf(object), "kustomize", "patches"));
  const flags = [
    ...patches.map((patch) => textAt(patch, "patch") ?? ""),
    ...containers.flatMap((container) => textsAt(container, "args")),
  ].join("\n");
  const listed = (flag: string) =>
    [...flags.matchAll(new RegExp(`--${flag}=([^\\s"']+)`, "g"))].flatMap(([, list = ""]) => list.split(","));
  const gates = listed("feature-gates");
  const gate = (name: string) => gates.findLast((entry) => entry.startsWith(`${name}=`))?.endsWith("=true");
  const images = containers.map((container) => textAt(container, "image") ?? "");
  const isAtLeast = (controller: string, minor: number) => {
    const tags = images.map((image) => new RegExp(`/${controller}:v(\\d+)\\.(\\d+)`).exec(image));
    const tag = tags.findLast((match) => match);
    return tag ? Number(tag[1]) > 1 || (Number(tag[1]) === 1 && Number(tag[2]) >= minor) : undefined;
  };
  return {
    customStageKinds: new Set(listed("custom-apply-stage-kinds").map((kind) => kind.replace(/^\//, ""))),
    clusterRolesFirst: isAtLeast("kustomize-controller", 7) ?? true,
    strictSubstitution: gate("StrictPostBuildSubstitutions") ?? isAtLeast("kustomize-controller", 9),
    additiveReadyExpr: gate("AdditiveCELDependencyCheck") ?? false,
    legacyHelmWait: gate("UseHelm3Defaults") === true || isAtLeast("helm-controller", 5) === false,
    helmRetriesByDefault: gate("DefaultToRetryOnFailure") ?? false,
  };
}
