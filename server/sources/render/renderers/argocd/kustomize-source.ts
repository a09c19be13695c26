import { fieldsAt, itemsAt, textAt, textsAt, type Fields } from "@/lib/model/kube";
import { type TreeFolder, pathInside } from "@/server/base/files/tree";
import type { Contents } from "@/server/sources/render/model/contents";
import { listOf } from "@/server/sources/render/parse/kustomization";
import { isRemote } from "@/server/sources/render/parse/kustomize-references";
import { kustomizeBuild } from "../tools/kustomize";
import type { AppSource } from "./source";

/** Reads `old=new:tag`, `name:tag` and `name@digest` as `kustomize edit set image` does. */
export function imageEntry(text: string): Fields {
  const [, name, replacement = text] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  const [, newName, newTag, digest] = /^(.*?)(?::([^:/@]+))?(?:@(.+))?$/s.exec(replacement) ?? [];
  return name ? { name, newName, newTag, digest } : { name: newName, newTag, digest };
}

function replacingByName(earlier: readonly Fields[], later: readonly Fields[]): Fields[] {
  return [...earlier.filter(({ name }) => !later.some((entry) => entry.name === name)), ...later];
}

function mapValues(map: Fields | undefined, change: (text: string) => string): Fields {
  return Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, change(String(value))]));
}

function edited(written: Fields, options: Fields, { tree, path }: TreeFolder, expand: AppSource["expand"]): Fields {
  const result = { ...written };
  for (const key of ["namePrefix", "nameSuffix", "namespace"]) if (textAt(options, key)) result[key] = options[key];
  result.images = replacingByName(itemsAt(written, "images"), textsAt(options, "images").map(expand).map(imageEntry));
  const replicas = itemsAt(options, "replicas").map(({ name, count }) => ({ name, count: Number(count) }));
  result.replicas = replacingByName(itemsAt(written, "replicas"), replicas);
  if (options.commonLabels) {
    const pairs = mapValues(fieldsAt(options, "commonLabels"), expand);
    const reach = {
      includeSelectors: options.labelWithoutSelector !== true,
      includeTemplates: options.labelIncludeTemplates === true,
    };
    result.labels = [...listOf(written.labels), { pairs, ...reach }];
  }
  const annotations = mapValues(
    fieldsAt(options, "commonAnnotations"),
    options.commonAnnotationsEnvsubst ? expand : String,
  );
  result.commonAnnotations = { ...fieldsAt(written, "commonAnnotations"), ...annotations };
  result.patches = [...listOf(written.patches), ...itemsAt(options, "patches")];
  const components = textsAt(options, "components").filter(
    (component) =>
      options.ignoreMissingComponents !== true || isRemote(component) || tree.typeOf(pathInside(path, component)),
  );
  result.components = [...new Set([...listOf(written.components), ...components])];
  return result;
}

export function renderKustomizeSource(
  { context, spec, destination, expand }: AppSource,
  folder: TreeFolder,
): Promise<Contents> {
  const options = fieldsAt(spec, "kustomize");
  return kustomizeBuild(context, {
    ...folder,
    edit: options && ((written) => edited(written, options, folder, expand)),
    charts: {
      cluster: destination.cluster,
      kubeVersion: textAt(options, "kubeVersion"),
      apiVersions: textsAt(options, "apiVersions"),
    },
  });
}
