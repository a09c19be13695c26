import { type Baseline, parseBaseline } from "@/lib/features/baseline/baseline";
import { readOwnFile, readUserFile } from "./read-user-file";

export const BASELINE_NAME = "wavegate-baseline.json";

/** The baseline in `file`, else the folder's own, else an empty one. */
export async function loadBaseline(folder: string | undefined, file?: string): Promise<Baseline> {
  const own = () => (folder === undefined ? undefined : readOwnFile(folder, BASELINE_NAME));
  const text = file === undefined ? own() : await readUserFile(file);
  if (text !== undefined) return parseBaseline(text, file ?? BASELINE_NAME);
  if (file) throw new Error(`The baseline ${file} does not exist. \`wavegate baseline --output ${file}\` writes it.`);
  return new Map();
}
