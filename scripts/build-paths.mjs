import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const DIST = resolve(ROOT, process.env.WAVEGATE_DIST ?? "dist");

const SOURCES = ["app", "components", "examples", "lib", "public", "scripts", "server", "docs/openapi.json"];
const SETTINGS = ["next.config.ts", "package.json", "package-lock.json", "postcss.config.mjs", "tsconfig.json"];

function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** A hash of everything that goes into a build. */
export function buildId() {
  const hash = createHash("sha256");
  const files = [...SOURCES, ...SETTINGS].flatMap((path) => filesIn(join(ROOT, path)));
  for (const file of files.filter((path) => !/\.test\.\w+$/.test(path)))
    hash.update(`${relative(ROOT, file)}\0`).update(readFileSync(file));
  return hash.digest("hex").slice(0, 12);
}
