import { describeRef, type Ref, refKey, type Source } from "@/lib/model/ref";
import type { Inferred } from "@/lib/model/unit";
import { otherPlace, unreadPlace } from "./places";
import { type Located, Locator, positionAt } from "./text/locate";
import type { FileChange } from "./text/patch";
import { setValue } from "./text/set-value";
import { insertLines, lineEnd, type Path, valueAtPath, yamlLike } from "./text/yaml-file";
import { Unpatchable } from "./unpatchable";

/** An object by its source. Without `ref`: whichever document stands there. */
export interface EditTarget {
  ref?: Ref;
  source?: Source;
  chart?: string;
  inferred?: Inferred;
  implicit?: boolean;
}

/** The working folder as it was first read. */
export interface Originals {
  /** Undefined if there is no such file. Throws Unpatchable if a patch cannot change it. */
  text(file: string): string | undefined;
  exists(path: string): boolean;
}

type Overlay = ReadonlyMap<string, string | null>;

/** This many characters of a file are enough to show its style. */
const STYLE_SAMPLE = 10_000;

/** Edits to the working folder that exist only in memory. */
export class EditedTree {
  /**
   * What changed since the fork: the files written, the keys of the objects located, and the values set, by their
   * place.
   */
  readonly edited = { files: new Set<string>(), objects: new Set<string>(), settings: new Map<string, string>() };

  readonly #earlier: Overlay;
  readonly #files: Map<string, string | null>;

  constructor(
    private readonly originals: Originals,
    /** All forks share these caches, since a search makes the same edit in many trees. */
    private readonly known = { locator: new Locator(), editedParts: new Map<string, string>() },
    files: Overlay = new Map(),
    earlier = files,
  ) {
    this.#earlier = earlier;
    this.#files = new Map(files);
  }

  /** The new text of each file. Null removes it. */
  get overlay(): ReadonlyMap<string, string | null> {
    return this.#files;
  }

  /** A copy to go on from, with Sources from the analysis of `basis`. */
  fork(basis: EditedTree = this): EditedTree {
    return new EditedTree(this.originals, this.known, this.#files, basis.#files);
  }

  /** A copy with one more change, which was proposed for `basis`. */
  with(change: { edit(tree: EditedTree): void }, basis: EditedTree): EditedTree {
    const tree = this.fork(basis);
    change.edit(tree);
    return tree;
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
    this.edited.files.add(file);
  }

  /** `stem` with `ending`, numbered if that is taken. */
  freePath(stem: string, ending = ""): string {
    const isTaken = (path: string) =>
      this.originals.exists(path) || [...this.#files.keys()].some((file) => `${file}/`.startsWith(`${path}/`));
    let path = stem + ending;
    for (let number = 2; isTaken(path); number++) path = `${stem}-${number}${ending}`;
    return path;
  }

  objectsIn(text: string, ref?: Ref): Located[] {
    return this.known.locator.objectsIn(text, ref);
  }

  locate(target: EditTarget): Located & { file: string; text: string } {
    const { file, line } = plainSource(target);
    const text = this.text(file) ?? "";
    // Lines have moved if the file was edited since the fork, but the order of its objects has not.
    const position = positionAt(this.objectsIn(this.text(file, this.#earlier) ?? "", target.ref), line);
    const found = this.objectsIn(text, target.ref)[position];
    if (!found) throw new Unpatchable(`The edit could not be placed: ${nameOf(target)} is not written out in ${file}.`);
    if (target.ref) this.edited.objects.add(refKey(target.ref));
    return { ...found, file, text };
  }

  valueOf(target: EditTarget, ...path: Path): unknown {
    return valueAtPath(this.locate(target).value, path);
  }

  set(target: EditTarget, path: Path, value: unknown): void {
    const { ref, source } = target;
    this.edited.settings.set(JSON.stringify([source?.file, ref?.kind, ref?.name, path]), JSON.stringify(value));
    this.#put(this.locate(target), path, value);
  }

  append(target: EditTarget, path: Path, item: unknown): void {
    const located = this.locate(target);
    const list = valueAtPath(located.value, path);
    this.#put(located, [...path, Array.isArray(list) ? list.length : 0], item);
  }

  #put(
    { file, text, part, document, path: place }: ReturnType<EditedTree["locate"]>,
    path: Path,
    value: unknown,
  ): void {
    const key = JSON.stringify([file, part.text, document, place, path, value]);
    try {
      const edited =
        this.known.editedParts.get(key) ??
        setValue(part.text, document, [...place, ...path], value, text.slice(0, STYLE_SAMPLE));
      this.known.editedParts.set(key, structuredClone(edited));
      this.write(file, text.slice(0, part.start) + edited + text.slice(part.start + part.text.length));
    } catch (error) {
      throw error instanceof Unpatchable ? new Unpatchable(`${file} cannot be patched: ${error.message}.`) : error;
    }
  }

  /** Adds a document to the target's file, so that whatever applies the one applies the other. */
  addAfter(target: EditTarget, object: object): void {
    const { file, text, end } = this.locate(target);
    if (file.endsWith(".json")) throw new Unpatchable(`${file} is JSON, which holds only one object.`);
    this.write(file, insertLines(text, lineEnd(text, end), `---\n${yamlLike(text, object)}`));
  }
}

function nameOf({ ref }: EditTarget): string {
  return ref ? describeRef(ref) : "The setting";
}

function plainSource(target: EditTarget): Source {
  const { source, chart, inferred, implicit } = target;
  if (inferred) throw new Unpatchable(`${nameOf(target)} comes from ${unreadPlace(inferred.from)}.`);
  if (implicit) throw new Unpatchable(`${nameOf(target)} is made by the controller, and no file holds it.`);
  if (!source) throw new Unpatchable(`${nameOf(target)} comes from no file that was read.`);
  if (source.repository) throw new Unpatchable(`${nameOf(target)} comes from ${otherPlace(source.repository, chart)}.`);
  if (source.generated) throw new Unpatchable(`${nameOf(target)} comes from a template, ${source.file}.`);
  return source;
}
