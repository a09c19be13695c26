import { loadAllYaml, YamlError } from "@/lib/base/yaml/documents";
import { isFields, type Fields } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import type { Tree } from "@/server/base/files/tree";
import { Broken } from "@/server/base/source-errors";

/** The documents in a file, or in a field of the object at `source` if that has a line. Throws Broken. */
export function readDocuments(text: string, source?: Source): unknown[] {
  try {
    return loadAllYaml(text);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new Broken(`Invalid YAML: ${error.message}.`, source && { line: error.line, ...source });
  }
}

/** The map in a file of settings; an empty one if the file is missing or empty. Throws Broken. */
export function readFields(tree: Tree, file: string): Fields {
  const [value = {}] = readDocuments(tree.text(file) ?? "", tree.source(file));
  if (!isFields(value)) throw new Broken(`${file} must hold a map.`, tree.source(file));
  return value;
}
