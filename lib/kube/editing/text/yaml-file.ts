import { type Document, parseAllDocuments, stringify } from "yaml";
import { nestsTooDeep } from "@/lib/base/yaml/nesting";
import { Unpatchable } from "../unpatchable";

export type Path = readonly (string | number)[];

/** Parses with the place of every node in the text, which the faster parser of lib/base/yaml does not keep. */
export function parseDocuments(text: string): Document.Parsed[] {
  if (nestsTooDeep(text)) throw new Unpatchable("A file that would change is nested too deep.");
  return parseAllDocuments(text, { uniqueKeys: false, merge: true, logLevel: "silent" });
}

/** A document's value as plain JSON, so that what an alias shares is copied. Undefined for a broken document. */
export function valueOfDocument(document: Document.Parsed | undefined): unknown {
  try {
    return document?.errors.length === 0 ? JSON.parse(JSON.stringify(document.toJS())) : undefined;
  } catch {
    return undefined;
  }
}

export function valueAtPath(root: unknown, path: Path): unknown {
  return path.reduce(
    (value, step) => (typeof value === "object" && value ? Reflect.get(value, step) : undefined),
    root,
  );
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The start of the next line, or `offset` if a line starts there. */
export function lineEnd(text: string, offset: number): number {
  return text[offset - 1] === "\n" ? offset : text.indexOf("\n", offset) + 1 || text.length;
}

export function withLineEndsOf(model: string, text: string): string {
  return model.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
}

/** Puts whole lines in at the start of a line, or at the end of the text. */
export function insertLines(text: string, offset: number, lines: string): string {
  const gap = offset > 0 && text[offset - 1] !== "\n" ? "\n" : "";
  return text.slice(0, offset) + withLineEndsOf(text, gap + lines) + text.slice(offset);
}

export function indentBy(column: number, lines: string): string {
  return lines.replace(/^(?=.)/gm, " ".repeat(column));
}

/** YAML with the indentation and the quotes of `model`. */
export function yamlLike(model: string, value: unknown): string {
  const count = (pattern: RegExp) => model.match(pattern)?.length ?? 0;
  return stringify(value, {
    compat: "yaml-1.1",
    lineWidth: 0,
    aliasDuplicateObjects: false,
    indent: /^\w+:\r?\n( {2,8})\w/m.exec(model)?.[1]?.length ?? 2,
    indentSeq: !/^( *)[\w.]+:\r?\n\1- /m.test(model),
    singleQuote: count(/: '/g) > count(/: "/g) ? true : null,
  });
}
