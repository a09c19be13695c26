import { parseManifests, type Parsed } from "@/lib/kube/manifests";
import type { Tree } from "@/server/base/files/tree";
import type { AgingCache } from "@/server/base/memo";

export const MANIFEST_FILE = /\.(ya?ml|json)$/;

const VERSIONS_KEPT = 3;

/** The objects in a file. While its text stays the same they keep their identity. Throws Broken. */
export function readManifests(cache: AgingCache, tree: Tree, file: string): Parsed {
  const text = tree.text(file) ?? "";
  const source = tree.source(file);
  const versions = cache.get(`file ${source.repository ?? ""} ${source.file}`, (): [string, Parsed][] => []);
  const known = versions.find(([earlier]) => earlier === text);
  if (known) return known[1];
  const parsed = parseManifests(text, source);
  if (versions.unshift([text, parsed]) > VERSIONS_KEPT) versions.pop();
  return parsed;
}
