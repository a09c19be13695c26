import { describeRef, type Ref, type Source } from "@/lib/model/ref";
import { Unpatchable } from "./model";
import { type Located, objectsIn, positionAt } from "./text/locate";
import type { FileChange } from "./text/patch";
import { setValue } from "./text/set-value";
import { insertLines, lineEnd, type Path, valueAtPath, yamlLike } from "./text/yaml-file";

/** An object by its source. Without `ref`: whichever document stands there. */
export interface Target {
  ref?: Ref;
  source?: Source;
}

/** The working folder as it was first read. */
export interface Originals {
  /** Undefined if there is no such file. Throws Unpatchable if a patch cannot change it. */
  text(file: string): string | undefined;
  exists(path: string): boolean;
}

/** Edits to the working folder that exist only in memory. */
export class Draft {
  readonly #earlier: ReadonlyMap<string, string | null>;
  readonly #files: Map<string, string | null>;

  constructor(
    private readonly originals: Originals,
    earlier: ReadonlyMap<string, string | null> = new Map(),
  ) {
    this.#earlier = earlier;
    this.#files = new Map(earlier);
  }

  /** The new text of each file. Null removes it. */
  get overlay(): ReadonlyMap<string, string | null> {
    return this.#files;
  }

  /** A copy to go on from, with Sources from the analysis of this one. */
  fork(): Draft {
    return new Draft(this.originals, this.#files);
  }

  changes(): FileChange[] {
    return [...this.#files].map(([file, after]) => ({
      file,
      before: this.originals.text(file),
      after: after ?? undefined,
    }));
  }

  text(file: string, files = this.overlay): string | undefined {
    return files.has(file) ? (files.get(file) ?? undefined) : this.originals.text(file);
  }

  write(file: string, text: string | null): void {
    this.#files.set(file, text);
  }

  /** `stem` with `ending`, numbered if that is taken. */
  freePath(stem: string, ending = ""): string {
    const isTaken = (path: string) =>
      this.originals.exists(path) || [...this.#files.keys()].some((file) => `${file}/`.startsWith(`${path}/`));
    let path = stem + ending;
    for (let number = 2; isTaken(path); number++) path = `${stem}-${number}${ending}`;
    return path;
  }

  locate(target: Target): Located & { file: string; text: string } {
    const { file, line } = plainSource(target);
    const text = this.text(file) ?? "";
    // Lines have moved if the file was edited since the fork, but the order of its objects has not.
    const position = positionAt(objectsIn(this.text(file, this.#earlier) ?? "", target.ref), line);
    const found = objectsIn(text, target.ref)[position];
    if (!found) throw new Unpatchable(`${nameOf(target)} is not written out in ${file}, or that file has changed.`);
    return { ...found, file, text };
  }

  valueOf(target: Target, ...path: Path): unknown {
    return valueAtPath(this.locate(target).value, path);
  }

  set(target: Target, path: Path, value: unknown): void {
    const { file, text, document, path: place } = this.locate(target);
    try {
      this.write(file, setValue(text, document, [...place, ...path], value));
    } catch (error) {
      throw error instanceof Unpatchable ? new Unpatchable(`${file} cannot be patched: ${error.message}.`) : error;
    }
  }

  append(target: Target, path: Path, item: unknown): void {
    const list = this.valueOf(target, ...path);
    this.set(target, [...path, Array.isArray(list) ? list.length : 0], item);
  }

  /** A new document in the same file, so that whatever applies the one applies the other. */
  addAfter(target: Target, object: object): void {
    const { file, text, end } = this.locate(target);
    if (file.endsWith(".json")) throw new Unpatchable(`${file} is JSON, which holds only one object.`);
    this.write(file, insertLines(text, lineEnd(text, end), `---\n${yamlLike(text, object)}`));
  }
}

function nameOf({ ref }: Target): string {
  return ref ? describeRef(ref) : "The setting";
}

function plainSource(target: Target): Source {
  const { source } = target;
  if (!source) throw new Unpatchable(`${nameOf(target)} comes from no file that was read.`);
  if (source.repository) throw new Unpatchable(`${nameOf(target)} is in another repository, ${source.repository}.`);
  if (source.generated) throw new Unpatchable(`${nameOf(target)} comes from a template, ${source.file}.`);
  return source;
}
