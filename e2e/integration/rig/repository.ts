import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PORTS } from "@/e2e/conformance/estates/objects";

export const REPOSITORY_NAME = "deploy";
export const REPOSITORY_URL = `http://127.0.0.1:${PORTS.git}/${REPOSITORY_NAME}`;

/** Edits the text, so that what `wavegate fix` wrote into the file stays. */
export function replaceIn(repository: string, file: string, old: string | RegExp, replacement: string): void {
  const text = readFileSync(join(repository, file), "utf8");
  const changed = text.replace(old, replacement);
  if (changed === text) throw new Error(`${file} does not hold ${old}`);
  writeFileSync(join(repository, file), changed);
}

export const removeFrom = (repository: string, file: string) => rmSync(join(repository, file), { recursive: true });
