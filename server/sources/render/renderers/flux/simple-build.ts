/**
 * Most Flux folders only list files, set a namespace and patch defaults into custom resources. Kustomize loads its
 * whole OpenAPI schema for each such patch, so these builds are done here. Anything else is left to the program.
 */
import { isKubernetesGroup } from "@/lib/kube/catalog/platform";
import { groupOf, isFields, textAt, textsAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { describeRef, refOf } from "@/lib/model/ref";
import type { Manifest, RenderFailure } from "@/lib/model/rendering";
import { pathInside, type Tree } from "@/server/base/files/tree";
import { LIMITS } from "@/server/base/limits";
import type { Memo } from "@/server/base/memo";
import { joinContents, type Contents } from "@/server/sources/render/model/contents";
import {
  kustomizationFault,
  kustomizationIn,
  listOf,
  readKustomization,
} from "@/server/sources/render/parse/kustomization";
import { isRemote } from "@/server/sources/render/parse/kustomize-references";
import { readManifests } from "@/server/sources/render/parse/read-manifests";
import type { RenderContext } from "../controller";
import { mergePatch } from "./merge-patch";
import { readsPlainly } from "./plain-reading";

type Caches = Pick<RenderContext, "cache" | "memo">;

const LISTS = ["resources", "components", "patches"];
const SIMPLE_FIELDS = ["apiVersion", "kind", "namespace", ...LISTS];

/** Built-in kinds in which a new namespace changes no other field. */
const NAMESPACED = new Set(
  (
    "ConfigMap Secret Service ServiceAccount PersistentVolumeClaim Deployment StatefulSet DaemonSet Job CronJob Role " +
    "Ingress NetworkPolicy HorizontalPodAutoscaler PodDisruptionBudget ResourceQuota LimitRange ResourceClaimTemplate"
  ).split(" "),
);
const CLUSTER_SCOPED = new Set(["ClusterRole", "StorageClass", "PriorityClass", "IngressClass"]);

export function isEmpty(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : isFields(value) ? Object.keys(value).length === 0 : !value;
}

function inNamespace(object: KubeObject, namespace: string): KubeObject | undefined {
  const { apiVersion, kind, metadata } = object;
  if (!isKubernetesGroup(groupOf(apiVersion)) || NAMESPACED.has(kind))
    return { ...object, metadata: { ...metadata, namespace } };
  if (metadata.namespace) return undefined;
  if (kind === "Namespace") return { ...object, metadata: { ...metadata, name: namespace } };
  return CLUSTER_SCOPED.has(kind) ? object : undefined;
}

/** Changes every object, or gives undefined if one of them cannot be changed here. */
function changeEach(manifests: readonly Manifest[], change: (object: KubeObject) => KubeObject | undefined) {
  const changed: Manifest[] = [];
  for (const manifest of manifests) {
    const object = change(manifest.object);
    if (!object) return undefined;
    changed.push(object === manifest.object ? manifest : { ...manifest, object });
  }
  return changed;
}

function transform(memo: Memo, manifests: Manifest[], fields: Fields): Manifest[] | undefined {
  let current: Manifest[] | undefined = manifests;
  for (const entry of listOf(fields.patches)) {
    // A parent often gives all its children the same patches.
    const patch = memo.get(`flux patch ${JSON.stringify(entry)}`, () => mergePatch(entry) ?? null) ?? undefined;
    current = patch && current && changeEach(current, patch);
  }
  const namespace = textAt(fields, "namespace");
  return namespace && current ? changeEach(current, (object) => inNamespace(object, namespace)) : current;
}

function isSimple(fields: Fields): boolean {
  const references = [...listOf(fields.resources), ...listOf(fields.components)];
  const version = `kustomize.config.k8s.io/${fields.kind === "Component" ? "v1alpha1" : "v1beta1"}`;
  return (
    (fields.kind === "Component" || (fields.kind ?? "Kustomization") === "Kustomization") &&
    Object.keys(fields).every((key) => SIMPLE_FIELDS.includes(key)) &&
    (fields.apiVersion ?? version) === version &&
    LISTS.every((key) => Array.isArray(fields[key] ?? [])) &&
    typeof (fields.namespace ?? "") === "string" &&
    references.every((reference) => typeof reference === "string" && !isRemote(reference))
  );
}

class SimpleBuild {
  /** All that the files hold besides their objects. */
  readonly parts: Partial<Contents>[] = [];
  isProved = true;

  constructor(
    private readonly caches: Caches,
    private readonly tree: Tree,
  ) {}

  #nested(path: string, kind: string, given: Manifest[], depth: number): Manifest[] | undefined {
    const file = kustomizationIn(this.tree, path);
    const fields = file === undefined ? undefined : readKustomization(this.tree, file);
    if (fields && kustomizationFault(this.tree, path, fields)) return undefined;
    return fields && (fields.kind ?? "Kustomization") === kind ? this.build(path, fields, given, depth + 1) : undefined;
  }

  /** A component is `given` what its parent has gathered, and transforms that too. */
  build(folder: string, fields: Fields, given: Manifest[] = [], depth = 0): Manifest[] | undefined {
    const { caches, tree, parts } = this;
    if (!isSimple(fields) || depth > LIMITS.includeDepth || parts.length > LIMITS.kustomizeFiles) return undefined;
    parts.push({ folders: tree.workingFolders(folder) });
    const gathered = [given];
    for (const path of textsAt(fields, "resources").map((resource) => pathInside(folder, resource))) {
      const file = tree.typeOf(path) === "file" ? readManifests(caches.cache, tree, path) : undefined;
      if (file && !readsPlainly(file, tree.text(path) ?? "")) this.isProved = false;
      const manifests = file?.manifests ?? this.#nested(path, "Kustomization", [], depth);
      if (!manifests) return undefined;
      parts.push({ ...file, manifests: [] });
      gathered.push(manifests);
    }
    let manifests: Manifest[] | undefined = gathered.flat();
    for (const component of textsAt(fields, "components"))
      manifests &&= this.#nested(pathInside(folder, component), "Component", manifests, depth);
    return manifests && transform(caches.memo, manifests, fields);
  }
}

/** To Kustomize, no namespace is the namespace `default`, and a kind that it knows to have none has none. */
function duplicatesAmong(manifests: readonly Manifest[]): RenderFailure[] {
  const seen = new Set<string>();
  return manifests.flatMap(({ object, source }) => {
    const { apiVersion, kind, metadata } = object;
    const mayHaveNone = isKubernetesGroup(groupOf(apiVersion)) && !NAMESPACED.has(kind) && kind !== "RoleBinding";
    const id = [apiVersion, kind, metadata.name, (!mayHaveNone && metadata.namespace) || "default"].join(" ");
    if (seen.size < seen.add(id).size) return [];
    return [{ message: `${describeRef(refOf(object))} is defined twice, which fails the build.`, source }];
  });
}

interface SimplyBuilt {
  contents: Contents;
  /** The input is of the kind on which this build is tested against the program's. Otherwise only that can tell. */
  isProved: boolean;
}

/** What kustomize would make of a kustomization's `fields`. Undefined if they ask for more than is done here. */
export function simpleBuild(caches: Caches, tree: Tree, folder: string, fields: Fields): SimplyBuilt | undefined {
  const build = new SimpleBuild(caches, tree);
  const manifests = kustomizationFault(tree, folder) ? undefined : build.build(folder, fields);
  if (!manifests) return undefined;
  const failures = duplicatesAmong(manifests);
  const contents = joinContents([...build.parts, { manifests, failures }]);
  return { contents, isProved: build.isProved && failures.length === 0 };
}
