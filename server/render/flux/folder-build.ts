import { posix } from "node:path";
import { flagAt, isFields, itemsAt, textAt, textsAt, valueAt, type Fields } from "@/lib/model/kube";
import { describeRef, refKey, refOf } from "@/lib/model/ref";
import type { RenderFailure } from "@/lib/model/rendering";
import { Broken, joinContents, type Contents } from "../contents";
import { LIMITS } from "../limits";
import type { Session } from "../session";
import { childPath, pathInside, type Tree } from "../sources/tree";
import { readManifests } from "../tools/files";
import { kustomizationIn, listOf, readKustomization } from "../tools/kustomization";
import { isRemote } from "../tools/kustomize-references";
import { kustomizeBuild } from "../tools/kustomize";

/** What Flux lists for a folder with no kustomization: each YAML file, and each subfolder that has one, whole. */
function scan(tree: Tree, folder: string): string[] {
  return tree.list(folder).flatMap(([name, type]) => {
    const path = childPath(folder, name);
    if (type !== "folder") return /\.ya?ml$/.test(name) ? [path] : [];
    return kustomizationIn(tree, path) ? [path] : scan(tree, path);
  });
}

function generated(tree: Tree, folder: string): Fields {
  return { resources: scan(tree, folder).map((path) => `./${posix.relative(`/${folder}`, `/${path}`)}`) };
}

function mergeImages(written: readonly Fields[], added: readonly Fields[]): Fields[] {
  const images = new Map(written.map((image) => [image.name, image]));
  for (const image of added) {
    const retagged = image.newTag || image.digest ? { newTag: undefined, digest: undefined } : undefined;
    images.set(image.name, { ...images.get(image.name), ...retagged, ...image });
  }
  return [...images.values()];
}

const asText = (patch: unknown) => (typeof patch === "string" ? patch : JSON.stringify(patch));

/** The kustomization fields for the patches and images of a Kustomization's spec, or of a Helm post-renderer. */
export function withPatches(written: Fields, spec: unknown): Fields {
  const patches = [...itemsAt(spec, "patches"), ...itemsAt(spec, "patchesJson6902")];
  const merges = listOf(valueAt(spec, "patchesStrategicMerge"));
  return {
    ...written,
    patches: [...listOf(written.patches), ...patches.map(({ patch, target }) => ({ patch: asText(patch), target }))],
    patchesStrategicMerge: [...listOf(written.patchesStrategicMerge), ...merges.map(asText)],
    images: mergeImages(itemsAt(written, "images"), itemsAt(spec, "images")),
  };
}

function withSpec(written: Fields, spec: unknown, tree: Tree, folder: string): Fields {
  const components = textsAt(spec, "components").filter((component) => {
    if (isRemote(component)) throw new Broken(`The component ${component} must be a local, relative path.`);
    return !flagAt(spec, "ignoreMissingComponents") || tree.typeOf(pathInside(folder, component));
  });
  const edited = {
    ...withPatches(written, spec),
    namespace: textAt(spec, "targetNamespace") || written.namespace,
    namePrefix: textAt(spec, "namePrefix") || written.namePrefix,
    nameSuffix: textAt(spec, "nameSuffix") || written.nameSuffix,
    components: [...listOf(written.components), ...components],
  };
  return Object.fromEntries(Object.entries(edited).filter(([, value]) => !isEmpty(value)));
}

function isEmpty(value: unknown): boolean {
  return Array.isArray(value) ? value.length === 0 : isFields(value) ? Object.keys(value).length === 0 : !value;
}

const HARMLESS_FIELDS = ["apiVersion", "kind", "metadata", "resources"];

/** The files of a kustomization that only lists local files, and kustomizations like it. Else undefined. */
function plainFiles(tree: Tree, folder: string, fields: Fields, folders: string[], depth = 0): string[] | undefined {
  const transforms = Object.entries(fields).some(([key, value]) => !HARMLESS_FIELDS.includes(key) && !isEmpty(value));
  if (transforms || depth > LIMITS.includeDepth || !Array.isArray(fields.resources ?? [])) return undefined;
  const files: string[] = [];
  if (!tree.origin.repository) folders.push(tree.source(folder).file);
  for (const resource of textsAt(fields, "resources")) {
    if (isRemote(resource)) return undefined;
    const path = pathInside(folder, resource);
    const type = tree.typeOf(path);
    const nested = type === "folder" ? kustomizationIn(tree, path) : undefined;
    const below = nested && plainFiles(tree, path, readKustomization(tree, nested), folders, depth + 1);
    if (type !== "file" && !below) return undefined;
    files.push(...(below || [path]));
  }
  return files;
}

/** What kustomize does even with nothing to transform: it drops local configuration, and refuses a duplicate. */
function readPlain(session: Session, tree: Tree, files: readonly string[], folders: string[]): Contents {
  const contents = joinContents([...files.map((file) => readManifests(session, tree, file)), { folders }]);
  const manifests = contents.manifests.filter(
    ({ object }) => (object.metadata.annotations?.["config.kubernetes.io/local-config"] ?? "false") === "false",
  );
  const seen = new Set<string>();
  const duplicates = manifests.flatMap(({ object, source }): RenderFailure[] => {
    const id = `${object.apiVersion} ${refKey(refOf(object))}`;
    if (seen.size < seen.add(id).size) return [];
    return [{ message: `${describeRef(refOf(object))} is defined twice, which fails the build.`, source }];
  });
  return { ...contents, manifests, failures: [...contents.failures, ...duplicates] };
}

/** Builds a folder with the settings in a Kustomization's spec. Without any transformation it needs no program. */
export async function buildFolder(session: Session, tree: Tree, path: string, spec: unknown): Promise<Contents> {
  const file = kustomizationIn(tree, path);
  const fields = withSpec(file ? readKustomization(tree, file) : generated(tree, path), spec, tree, path);
  const folders: string[] = [];
  const files = plainFiles(tree, path, fields, folders);
  if (files) return readPlain(session, tree, files, folders);
  return kustomizeBuild(session, { tree, path, generate: () => fields, edit: () => fields });
}
