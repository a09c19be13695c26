import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const isSource = (file) => /\.tsx?$/.test(file) && !/\.test\./.test(file);

/** The source file that an import names, from the project's root. Undefined for a package or for data. */
export function resolveImport(importer, specifier) {
  if (!/^(@\/|\.)/.test(specifier)) return undefined;
  const path = specifier.startsWith("@/") ? specifier.slice(2) : posix.join(posix.dirname(importer), specifier);
  return [`${path}.ts`, `${path}.tsx`].find((file) => existsSync(ROOT + file));
}

/** Where the paths of two files part: the folder that holds both, and its entry on the way to each. */
export function siblingsOf(importer, imported) {
  const [own, other] = [importer, imported].map((file) => file.replace(/\.tsx?$/, "").split("/"));
  const depth = own.findIndex(
    (name, index) => name !== other[index] || index === Math.min(own.length, other.length) - 1,
  );
  const entryOf = (names) => names.slice(0, depth + 1).join("/");
  return { folder: own.slice(0, depth).join("/"), from: entryOf(own), to: entryOf(other) };
}

/** For each file and folder below `tops`, the entries beside it that it imports. Imports of types count. */
export function siblingImports(tops) {
  const graph = new Map();
  const files = tops.flatMap((top) => readdirSync(ROOT + top, { recursive: true }).map((file) => `${top}/${file}`));
  for (const file of files.filter(isSource))
    for (const { fileName } of ts.preProcessFile(readFileSync(ROOT + file, "utf8")).importedFiles) {
      const imported = resolveImport(file, fileName);
      if (!imported) continue;
      const { from, to } = siblingsOf(file, imported);
      if (from !== to) graph.set(from, (graph.get(from) ?? new Set()).add(to));
    }
  return graph;
}

/** The shortest chain of imports from one entry to another, if there is one. */
export function chainBetween(graph, from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [entry, chain] of chains)
    for (const next of graph.get(entry) ?? []) if (!chains.has(next)) chains.set(next, [...chain, next]);
  return chains.get(to);
}
