import { posix } from "node:path";
import { flagAt, itemsAt, textAt, textsAt, valueAt, type Fields } from "@/lib/model/kube";
import { childPath, pathInside, type Tree } from "@/server/base/files/tree";
import { Broken } from "@/server/base/source-errors";
import type { Contents } from "@/server/sources/render/model/contents";
import { kustomizationIn, listOf, readKustomization } from "@/server/sources/render/parse/kustomization";
import { isRemote } from "@/server/sources/render/parse/kustomize-references";
import type { RenderContext } from "../controller";
import { kustomizeBuild } from "../tools/kustomize";
import { asFluxDecodes } from "./lenient-kustomization";
import { isEmpty, simpleBuild } from "./simple-build";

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

/** Builds a folder with the settings in a Kustomization's spec. */
export async function buildFolder(context: RenderContext, tree: Tree, path: string, spec: unknown): Promise<Contents> {
  const file = kustomizationIn(tree, path);
  const fields = withSpec(
    file ? asFluxDecodes(readKustomization(tree, file)) : generated(tree, path),
    spec,
    tree,
    path,
  );
  const simple = simpleBuild(context, tree, path, fields);
  if (simple?.isProved) return simple.contents;
  // Flux adds a field too, so that its own kustomization is never empty.
  const generate = () => ({ buildMetadata: [], ...fields });
  const built = await kustomizeBuild(context, { tree, path, generate, edit: generate, charts: "refused" });
  if (!simple || built.failures.length === 0 || built.manifests.length > 0) return built;
  // The build fails. What could be read is still analysed, and the faults found in reading it have their lines.
  return simple.contents.failures.length > 0 ? simple.contents : { ...simple.contents, failures: built.failures };
}
