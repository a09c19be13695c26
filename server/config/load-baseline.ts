import { join } from "node:path";
import { type Baseline, parseBaseline } from "@/lib/baseline/baseline";
import { readUserFile } from "./read-user-file";

export const BASELINE_NAME = "wavegate-baseline.json";

/** The baseline in `file`, else the folder's own, else an empty one. */
export async function loadBaseline(folder: string | undefined, file?: string): Promise<Baseline> {
  const path = file ?? (folder && join(folder, BASELINE_NAME));
  const text = path && (await readUserFile(path));
  if (path && text !== undefined) return parseBaseline(text, path);
  if (file) throw new Error(`The baseline ${file} does not exist. \`wavegate baseline --output ${file}\` writes it.`);
  return new Map();
}
