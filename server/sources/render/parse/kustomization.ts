import { LRUCache } from "lru-cache";
import { fieldsAt, textAt, type Fields } from "@/lib/model/kube";
import type { UnreadPart } from "@/lib/model/rendering";
import { childPath, type Tree } from "@/server/base/files/tree";
import { readFields } from "./read-fields";

export const KUSTOMIZATION_FILES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** Fields that lead to a file, a host or a program. Kustomize takes them in any case, so they are respelled. */
const GUARDED = new Map(
  [
    ...["resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators"],
    ...["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "openapi", "buildMetadata"],
    ...["configMapGenerator", "secretGenerator", "helmCharts", "helmGlobals", "helmChartInflationGenerator"],
    ...["path", "paths", "files", "envs", "env", "targetFilePath", "apiVersion", "kind", "items"],
  ].map((name) => [name.toLowerCase(), name]),
);

export function respelled(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [GUARDED.get(key.toUpperCase().toLowerCase()) ?? key, value]),
  );
}

export function kustomizationIn(tree: Tree, folder: string): string | undefined {
  return KUSTOMIZATION_FILES.map((name) => childPath(folder, name)).find((file) => tree.typeOf(file) === "file");
}

/** What Kustomize refuses in a folder, and would not see in a staged copy. */
export function kustomizationFault(tree: Tree, folder: string, fields?: Fields): string | undefined {
  const files = KUSTOMIZATION_FILES.filter((name) => tree.typeOf(childPath(folder, name)) === "file");
  if (files.length > 1) return `Kustomize refuses a folder that holds both ${files.join(" and ")}.`;
  const isSet = ([key, value]: [string, unknown]) => key !== "apiVersion" && key !== "kind" && (value ?? "") !== "";
  if (!fields || Object.entries(fields).some(isSet)) return undefined;
  return "The kustomization is empty, which Kustomize refuses. To list nothing, write resources: [].";
}

/** Kustomizations by their text. One is read while roots are sought, and again for each unit that includes it. */
const parsedByText = new LRUCache<string, Fields>({
  maxSize: 4 * 2 ** 20,
  sizeCalculation: (_, text) => text.length + 1,
});

/** The result is shared, so it must not be mutated. Throws Broken. */
export function readKustomization(tree: Tree, file: string): Fields {
  const text = tree.text(file) ?? "";
  let fields = parsedByText.get(text);
  if (!fields) parsedByText.set(text, (fields = respelled(readFields(tree, file))));
  return fields;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** What a kustomization and those around it add to everything inside. */
export type Inherited = Pick<UnreadPart, "namespace" | "annotations">;

export function inheritedBy(kustomization: Fields, outer: Inherited): Inherited {
  const added = Object.entries(fieldsAt(kustomization, "commonAnnotations") ?? {}).map(
    ([key, value]) => [key, String(value)] as const,
  );
  return {
    namespace: outer.namespace ?? textAt(kustomization, "namespace"),
    annotations: added.length > 0 ? { ...Object.fromEntries(added), ...outer.annotations } : outer.annotations,
  };
}
