import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Originals } from "@/lib/kube/editing/edited-tree";
import { Unpatchable } from "@/lib/kube/editing/unpatchable";
import { LIMITS } from "@/server/base/limits";

const changed = (file: string) => new Unpatchable(`${file} has changed since it was read. Try again.`);

/** The files of a repository, as they were when it was read for its analysis. `root` is a real path. */
export class WorkingFiles implements Originals {
  readonly #texts = new Map<string, string | undefined>();

  constructor(
    private readonly root: string,
    private readonly readAt: number,
  ) {}

  text(file: string): string | undefined {
    if (!this.#texts.has(file)) this.#texts.set(file, this.#read(file));
    return this.#texts.get(file);
  }

  exists(path: string): boolean {
    return this.#stat(path) !== undefined;
  }

  /** Throws Unpatchable if one of them is no longer as it was read. */
  confirm(files: Iterable<string>): void {
    for (const file of files) if (this.#read(file) !== this.text(file)) throw changed(file);
  }

  #stat(path: string) {
    if (path.split("/").includes("..")) throw new Unpatchable(`${path} is outside the repository.`);
    try {
      return lstatSync(join(this.root, path));
    } catch {
      return undefined;
    }
  }

  #read(file: string): string | undefined {
    const path = join(this.root, file);
    const stat = this.#stat(file);
    if (!stat || stat.isDirectory()) return undefined;
    if (!stat.isFile() || realpathSync(path) !== path)
      throw new Unpatchable(`${file} is reached through a symbolic link, which git apply does not follow.`);
    // A time in the future is that of another machine's clock, and tells nothing.
    if (Math.floor(stat.ctimeMs) > this.readAt && stat.ctimeMs <= Date.now() + 1) throw changed(file);
    if (stat.size > LIMITS.fileBytes) throw new Unpatchable(`${file} is too large to patch.`);
    const bytes = readFileSync(path);
    if (!isUtf8(bytes)) throw new Unpatchable(`${file} is not UTF-8, so Git takes it for a binary file.`);
    // A byte order mark stays, since the patch must match every byte.
    return bytes.toString();
  }
}
