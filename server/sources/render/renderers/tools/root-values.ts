import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { decodeText } from "@/lib/base/yaml/decode";
import type { Tree } from "@/server/base/files/tree";
import { Unavailable } from "@/server/base/source-errors";
import { ValuesText } from "./helm";

/** A root chart's values file. An absolute path comes from the user, never from a manifest. */
export function readValues(tree: Tree, file: string): ValuesText {
  const text = isAbsolute(file) ? decodeText(readFileSync(file)) : tree.text(file);
  if (text === undefined)
    throw new Unavailable(`The values file ${file} does not exist.`, "Correct the root's values.");
  return new ValuesText(text, { file });
}
