/* The repository of a merge, at one of its revisions. What `bootstrap/` holds is applied by hand. */
import { createHash } from "node:crypto";
import type { KubeObject } from "@/lib/model/kube";
import { SETTINGS_FILE } from "../estates/argocd-files";
import { object, PORTS } from "../estates/objects";
import { ROOT, type Merge, type MergePart, type MergeUnit, type Revision } from "./merge";
import { objectsOf, waveMark, withMetadata } from "./objects";

type Files = Record<string, string | object>;

const ARGO_API = "argoproj.io/v1alpha1";
const SOURCE = { kind: "GitRepository", name: "deploy" };
/** Longer than any run, so that only a failure or a commit starts a reconciliation. */
const LONG = "1h";

const urlOf = (id: string) => `http://127.0.0.1:${PORTS.git}/${id}`;

function applicationSpec(id: string, unit: Omit<MergeUnit, "name">, project: string): object {
  return {
    project: unit.parent ? project : "default",
    source: { repoURL: urlOf(id), targetRevision: "main", path: unit.folder },
    destination: { server: "https://kubernetes.default.svc", namespace: id },
    syncPolicy: {
      automated: { prune: unit.prunes, allowEmpty: unit.allowsEmpty, selfHeal: unit.healsItself },
      retry: { limit: -1, backoff: { duration: "5s", factor: 2, maxDuration: "20s" } },
      syncOptions: unit.prunesLast && ["PruneLast=true"],
    },
  };
}

function application(id: string, unit: MergeUnit, project: string): KubeObject {
  const spec = applicationSpec(id, unit, project);
  return withMetadata(object(ARGO_API, "Application", `${id}-${unit.name}`, "argocd", { spec }), {
    annotations: unit.wave ? waveMark(unit.wave) : undefined,
    finalizers: unit.cascades && ["resources-finalizer.argocd.argoproj.io"],
  });
}

function applicationSet(id: string, like: MergeUnit, units: readonly MergeUnit[], project: string): KubeObject {
  const spec = {
    generators: [{ list: { elements: units.map(({ name, folder }) => ({ name, folder })) } }],
    template: {
      metadata: { name: `${id}-{{name}}` },
      spec: applicationSpec(id, { ...like, folder: "{{folder}}" }, project),
    },
    syncPolicy: like.set === "preserving" ? { preserveResourcesOnDeletion: true } : undefined,
  };
  return object(ARGO_API, "ApplicationSet", `${id}-set`, "argocd", { spec });
}

function argoUnits({ id, before }: Merge, { units }: Revision): Files {
  const project = before.parts.some(({ role }) => role === "project") ? id : "default";
  const generated = units.filter(({ set }) => set);
  const written = units.filter(({ set }) => !set);
  return {
    [SETTINGS_FILE]: object("v1", "ConfigMap", "argocd-cm", "argocd", {
      data: { "application.resourceTrackingMethod": "annotation" },
    }),
    ...Object.fromEntries(written.map((unit) => [fileOfUnit(unit), application(id, unit, project)])),
    ...(generated[0] && { [`${ROOT}/set.yaml`]: applicationSet(id, generated[0], generated, project) }),
  };
}

function fluxUnit(id: string, unit: MergeUnit): KubeObject {
  const common = { interval: LONG, timeout: LONG, dependsOn: unit.dependsOn?.map((name) => ({ name })) };
  if (!unit.release) {
    const { folder, prunes = false, deletionPolicy } = unit;
    const spec = { ...common, retryInterval: "8s", sourceRef: SOURCE, path: folder, prune: prunes, deletionPolicy };
    return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", unit.name, id, { spec });
  }
  const chart = { spec: { chart: `./${unit.folder}`, sourceRef: SOURCE, reconcileStrategy: "Revision" } };
  const retrying = { strategy: { name: "RetryOnFailure", retryInterval: "15s" } };
  const spec = { ...common, chart, releaseName: unit.releaseName, install: retrying, upgrade: retrying };
  return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", unit.name, id, { spec });
}

function fluxUnits({ id }: Merge, { units }: Revision): Files {
  const spec = { url: urlOf(id), interval: LONG, ref: { branch: "main" } };
  const charts = units
    .filter(({ release }) => release)
    .map(({ folder }) => [`${folder}/Chart.yaml`, { apiVersion: "v2", name: folder, version: "1.0.0" }]);
  return {
    "bootstrap/source.yaml": object("source.toolkit.fluxcd.io/v1", SOURCE.kind, SOURCE.name, id, { spec }),
    ...Object.fromEntries([...units.map((unit) => [fileOfUnit(unit), fluxUnit(id, unit)]), ...charts]),
  };
}

const fileOfUnit = ({ parent, name }: MergeUnit) => `${parent ?? "bootstrap"}/${name}.yaml`;

function fileOfPart({ units }: Revision, { folder, role, name }: MergePart): string {
  const release = units.find((unit) => unit.folder === folder)?.release;
  return [folder, release && (role === "crd" ? release : "templates"), `${role}-${name}.yaml`]
    .filter(Boolean)
    .join("/");
}

export function filesOf(merge: Merge, revision: Revision): Files {
  const isArgo = merge.controller === "argocd";
  return {
    "wavegate.yaml": { version: 1, roots: ["bootstrap"], argocdVersion: isArgo ? "3.4" : undefined },
    ...(isArgo ? argoUnits : fluxUnits)(merge, revision),
    // Git keeps no empty folder.
    ...Object.fromEntries(revision.units.map(({ folder }) => [`${folder}/README.txt`, `${folder}\n`])),
    ...Object.fromEntries(revision.parts.map((part) => [fileOfPart(revision, part), objectsOf(merge, part)])),
  };
}

/** Tells whether a trace was recorded with the files that its seed gives today. */
export function digestOf(merge: Merge): string {
  const files = [merge.before, merge.after].map((revision) => revision && filesOf(merge, revision));
  return createHash("sha256").update(JSON.stringify(files)).digest("hex").slice(0, 12);
}
