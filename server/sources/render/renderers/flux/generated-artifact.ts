import { posix } from "node:path";
import { matchesGlob } from "@/lib/base/glob";
import { flagAt, isFields, textAt, textsAt, type Fields } from "@/lib/model/kube";
import type { Source } from "@/lib/model/ref";
import { memoryStorage } from "@/server/base/files/storage";
import { childPath, parentPath, pathInside, Tree } from "@/server/base/files/tree";
import { LIMITS, megabytes } from "@/server/base/limits";
import { Broken, Unavailable } from "@/server/base/source-errors";
import { mergeValues } from "@/server/sources/render/parse/helm-values";
import { kustomizationIn } from "@/server/sources/render/parse/kustomization";
import { readDocuments } from "@/server/sources/render/parse/read-fields";

interface Copied {
  bytes: Buffer;
  source: Source;
}

/** An artifact whose files keep the sources that they were copied from. */
class ArtifactTree extends Tree {
  readonly #files: ReadonlyMap<string, Copied>;

  constructor(files: ReadonlyMap<string, Copied>, from: Tree | undefined) {
    super(memoryStorage(new Map([...files].map(([path, { bytes }]) => [path, bytes]))), from?.origin);
    this.#files = files;
  }

  override source(file: string): Source {
    const copied = this.#files.get(file)?.source;
    if (copied) return copied;
    // A folder is where its kustomization came from.
    const inside = this.#files.get(kustomizationIn(this, file) ?? "")?.source;
    return inside ? { ...inside, file: parentPath(inside.file) } : { ...super.source(file), generated: true };
  }
}

const isGlob = (path: string) => /[*?[]/.test(path);

/** A wildcard stays within one folder, even `**`; a folder that matches is copied whole. */
function expand(tree: Tree, pattern: string): string[] {
  const step = (folders: string[], segment: string) =>
    folders.flatMap((folder) => {
      const names = tree.list(folder).map(([name]) => name);
      return names.filter((name) => matchesGlob(segment, name, "path.Match")).map((name) => childPath(folder, name));
    });
  return pattern ? pattern.split("/").reduce(step, [""]) : [""];
}

/** Where one match goes, as with `cp -r`. */
function targetOf(tree: Tree, pattern: string, match: string, to: string): string {
  if (pattern.endsWith("/**") && !isGlob(pattern.slice(0, -2))) return pathInside(to, match.slice(pattern.length - 2));
  if (isGlob(pattern)) return pathInside(to, match);
  const isRenamed = tree.typeOf(match) === "file" && to !== "" && !to.endsWith("/");
  return isRenamed ? pathInside("", to) : pathInside(to, posix.basename(match));
}

interface Artifact {
  files: Map<string, Copied>;
  copied: { files: number; bytes: number };
}

function copyInto({ files, copied }: Artifact, operation: Fields, tree: Tree, pattern: string): void {
  const strategy = textAt(operation, "strategy");
  if (strategy === "Extract") throw new Unavailable("Its ArtifactGenerator extracts an archive, which is not read.");
  const to = (textAt(operation, "to") ?? "").replace(/^@artifact\//, "");
  const matches = expand(tree, pattern);
  if (matches.length === 0 && !flagAt(operation, "optional"))
    throw new Broken(`The ArtifactGenerator copies ${textAt(operation, "from")}, which matches no file.`);
  const excluded = textsAt(operation, "exclude").flatMap((glob) => [glob, `*/${glob}`, glob.replace(/^\*\*\//, "")]);
  for (const match of matches) {
    const target = targetOf(tree, pattern, match, to);
    for (const file of tree.typeOf(match) === "folder" ? tree.filesBelow(match) : [match]) {
      const path = pathInside(target, posix.relative(`/${match}`, `/${file}`));
      const bytes = excluded.some((glob) => matchesGlob(glob, file, "gobwas")) ? undefined : tree.bytes(file);
      const earlier = strategy === "Merge" ? files.get(path) : undefined;
      if (!bytes) continue;
      if (++copied.files > LIMITS.treeFiles || (copied.bytes += bytes.length) > LIMITS.treeBytes)
        throw new Broken(`Its source copies over ${megabytes(LIMITS.treeBytes)}, or over ${LIMITS.treeFiles} files.`);
      const layers = earlier && [earlier.bytes, bytes].flatMap((one) => readDocuments(String(one), tree.source(file)));
      const merged = layers && mergeValues(...layers.filter(isFields));
      files.set(path, { bytes: merged ? Buffer.from(JSON.stringify(merged)) : bytes, source: tree.source(file) });
    }
  }
}

/** One artifact of an ArtifactGenerator. `open` gives the source that an alias stands for. */
export async function generateArtifact(copies: readonly Fields[], open: (alias: string) => Promise<Tree>) {
  const artifact: Artifact = { files: new Map(), copied: { files: 0, bytes: 0 } };
  let first: Tree | undefined;
  for (const operation of copies) {
    const [, alias = "", pattern = ""] = /^@([^/]+)\/(.*)$/.exec(textAt(operation, "from") ?? "") ?? [];
    const tree = await open(alias);
    first ??= tree;
    copyInto(artifact, operation, tree, pathInside("", pattern));
  }
  return new ArtifactTree(artifact.files, first);
}
