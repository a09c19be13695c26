import { fieldsAt, isFields, itemsAt, textAt, textsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { KIND } from "@/lib/model/kinds";
import type { Ref, Source } from "@/lib/model/ref";
import type { GitRequest } from "@/server/sources/render/fetch/fetcher";
import type { RenderContext, UnitInput } from "../controller";

/** One source of an Application, with what its tools need to know of the Application. */
export interface AppSource {
  context: RenderContext;
  application: Ref;
  /** The name that the repo server knows it by. */
  instanceName: string;
  /** Where the Application is defined. */
  at?: Source;
  destination: { cluster: string; namespace?: string };
  spec: Fields;
  /** The Application's sources that have a `ref`, by it. */
  refs: ReadonlyMap<string, GitRequest>;
  /** Fills in `$ARGOCD_APP_NAME` and its like. */
  expand(text: string): string;
}

export function sourcesOf(application: KubeObject): readonly Fields[] {
  const dry = fieldsAt(application, "spec", "sourceHydrator", "drySource");
  const several = itemsAt(application, "spec", "sources");
  const single = dry ?? (several.length === 0 ? fieldsAt(application, "spec", "source") : undefined);
  return single ? [single] : several;
}

/** The revision of each source that the live Application is syncing, or else was last compared with. */
export function syncedRevisions(live: KubeObject | undefined): readonly string[] {
  const operation = fieldsAt(live, "status", "operationState");
  const sync = fieldsAt(live, "status", "sync");
  const isOpen = operation?.phase === "Running" || (operation?.phase !== "Succeeded" && sync?.status !== "Synced");
  const places = [
    ...(isOpen ? [fieldsAt(operation, "syncResult"), fieldsAt(operation, "operation", "sync")] : []),
    sync,
  ];
  const listed = places.map((place) =>
    [textAt(place, "revision") ?? "", ...textsAt(place, "revisions")].filter(Boolean),
  );
  return listed.find((revisions) => revisions.length > 0) ?? [];
}

/** Where Argo CD is known to run: beside its settings, or beside the project that admits other namespaces. */
function controlNamespaces(unit: UnitInput, project: string): string[] {
  const reported = textAt(unit.live, "status", "controllerNamespace");
  if (reported) return [reported];
  const projects = unit.objectsOf(KIND.appProject).filter(({ ref }) => ref.name === project);
  const admits = projects.some(({ manifest }) => textsAt(manifest.object, "spec", "sourceNamespaces").length > 0);
  const signs = admits ? projects : unit.objectsOf(KIND.configMap).filter(({ ref }) => ref.name === "argocd-cm");
  return signs.flatMap(({ ref }) => ref.namespace ?? []);
}

/** An Application outside Argo CD's own namespace goes by `NAMESPACE_NAME`. */
export function instanceNameOf(unit: UnitInput, project: string): string {
  const { name, namespace } = unit.ref;
  const homes = controlNamespaces(unit, project);
  return namespace && homes.length > 0 && !homes.includes(namespace) ? `${namespace}_${name}` : name;
}

/** Argo CD's build environment. Nothing comes from Wavegate's own. */
export function expander(
  instanceName: string,
  project: string,
  namespace: string | undefined,
  spec: Fields,
  revision = "",
) {
  const variables = new Map(
    Object.entries({
      NAME: instanceName,
      NAMESPACE: namespace,
      PROJECT_NAME: project,
      REVISION: revision,
      REVISION_SHORT: revision.slice(0, 7),
      REVISION_SHORT_8: revision.slice(0, 8),
      SOURCE_PATH: textAt(spec, "path"),
      SOURCE_REPO_URL: textAt(spec, "repoURL"),
      SOURCE_TARGET_REVISION: textAt(spec, "targetRevision"),
    }).map(([name, value]) => [`ARGOCD_APP_${name}`, value]),
  );
  return (text: string) =>
    text.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (all, braced?: string, bare?: string) =>
      all === "$$" ? "$" : (variables.get(braced ?? bare ?? "") ?? ""),
    );
}

/** Argo CD drops a tool's block when all that it holds is empty. */
export function isZero(value: unknown): boolean {
  return isFields(value) || Array.isArray(value) ? Object.values(value).every(isZero) : !value;
}
