import { posix } from "node:path";
import type { Source } from "@/lib/model/ref";
import { decodeText } from "@/lib/base/yaml/decode";
import { Broken } from "@/server/base/source-errors";
import { LIMITS } from "../limits";

export type EntryType = "file" | "folder" | "link";

/** Where a Tree's bytes are. It is only ever given real paths inside itself; its root is the empty path. */
export interface Storage {
  entries(folder: string): ReadonlyMap<string, EntryType>;
  bytes(file: string): Buffer;
  linkTarget(link: string): string;
}

export interface Origin {
  /** The repository's URL without credentials. The working folder has none. */
  repository?: string;
  revision?: string;
  /** Why this may not be the newest content. */
  stale?: string;
}

export interface TreeFolder {
  tree: Tree;
  path: string;
}

const MAX_LINKS = 40;

export function childPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isBelow(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** Joins and normalises. Throws Broken if the result is absolute or leaves the repository. */
export function pathInside(folder: string, relative: string): string {
  if (relative.length > LIMITS.pathLength) throw new Broken(`A path is over ${LIMITS.pathLength} characters long.`);
  const path = posix.join(folder || ".", relative).replace(/\/$/, "");
  if (relative.startsWith("/") || path === ".." || path.startsWith("../") || /[\\\0]/.test(relative))
    throw new Broken(`The path ${relative} leaves the repository.`);
  return path === "." ? "" : path;
}

/** The files of a repository, chart or artifact at one moment. Paths come from `pathInside`. No link leads out. */
export class Tree {
  readonly #entries = new Map<string, ReadonlyMap<string, EntryType>>();
  readonly #texts = new Map<string, string>();

  constructor(
    readonly storage: Storage,
    readonly origin: Origin = {},
    /** Where a file was written, if that was outside this tree. */
    private readonly sourceOf?: (file: string) => Source,
  ) {}

  source(file: string): Source {
    const { repository } = this.origin;
    return this.sourceOf?.(file) ?? (repository ? { file, repository } : { file });
  }

  /** The folder's path in the working folder; none if this tree was fetched. */
  workingFolders(folder: string): string[] {
    return this.origin.repository ? [] : [this.source(folder).file];
  }

  /** A folder as a repository of its own. Its files keep their names here as their sources. */
  subtree(folder: string): Tree {
    const real = this.#resolve(folder);
    const below = (path: string) => (path ? childPath(real?.path ?? folder, path) : (real?.path ?? folder));
    const storage: Storage = {
      entries: (path) => (real?.type === "folder" ? this.#entriesOf(below(path)) : new Map()),
      bytes: (path) => this.storage.bytes(below(path)),
      linkTarget: (path) => this.storage.linkTarget(below(path)),
    };
    return new Tree(storage, this.origin, (file) => this.source(below(file)));
  }

  #entriesOf(realFolder: string): ReadonlyMap<string, EntryType> {
    let entries = this.#entries.get(realFolder);
    if (!entries) this.#entries.set(realFolder, (entries = this.storage.entries(realFolder)));
    return entries;
  }

  /** `links` counts across all of a path, as the kernel does: links that each name two others would never end. */
  #resolve(path: string, links = { followed: 0 }): { path: string; type: "file" | "folder" } | undefined {
    if (path === "") return { path, type: "folder" };
    const cut = path.lastIndexOf("/");
    const above = path.slice(0, Math.max(0, cut));
    const parent = this.#entries.has(above) ? { path: above, type: "folder" } : this.#resolve(above, links);
    if (parent?.type !== "folder") return undefined;
    const name = path.slice(cut + 1);
    const type = this.#entriesOf(parent.path).get(name);
    const real = parent.path === above ? path : childPath(parent.path, name);
    if (type !== "link") return type && { path: real, type };
    if (++links.followed > MAX_LINKS)
      throw new Broken(`The symbolic link ${path} leads in a circle.`, this.source(path));
    let target: string;
    try {
      target = pathInside(parent.path, this.storage.linkTarget(real));
    } catch {
      throw new Broken(`The symbolic link ${path} leaves the repository.`, this.source(path));
    }
    return this.#resolve(target, links);
  }

  /** Follows links. Throws Broken for one that leaves the tree. */
  typeOf(path: string): "file" | "folder" | undefined {
    return this.#resolve(path)?.type;
  }

  /** The names in a folder, in lexical order. Links are not followed. */
  list(folder: string): [name: string, type: EntryType][] {
    const found = this.#resolve(folder);
    if (found?.type !== "folder") return [];
    return [...this.#entriesOf(found.path)].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Every file and link below a folder, in lexical order. It enters no linked folder, and none that `skips`. */
  filesBelow(folder: string, skips?: (folder: string) => boolean, into: string[] = []): string[] {
    for (const [name, type] of this.list(folder)) {
      const path = childPath(folder, name);
      if (type !== "folder") into.push(path);
      else if (!skips?.(path)) this.filesBelow(path, skips, into);
    }
    return into;
  }

  /** Gives undefined if the path is no file. Throws Broken if the file may not or cannot be read. */
  bytes(file: string): Buffer | undefined {
    const found = this.#resolve(file);
    try {
      return found?.type === "file" ? this.storage.bytes(found.path) : undefined;
    } catch (error) {
      const cause = error instanceof Broken ? error.message : (error as NodeJS.ErrnoException).code;
      throw new Broken(`${file} cannot be read: ${cause}.`, this.source(file));
    }
  }

  text(file: string): string | undefined {
    let text = this.#texts.get(file);
    if (text !== undefined) return text;
    const bytes = this.bytes(file);
    if (bytes) this.#texts.set(file, (text = decodeText(bytes)));
    return text;
  }
}

/** A tree with fewer entries. Its texts are those of the whole tree, so no file is read twice. */
export class FilteredTree extends Tree {
  constructor(
    private readonly whole: Tree,
    entries: Storage["entries"],
  ) {
    super({ ...whole.storage, entries }, whole.origin, (file) => whole.source(file));
  }

  override text(file: string): string | undefined {
    return this.typeOf(file) === "file" ? this.whole.text(file) : undefined;
  }
}
