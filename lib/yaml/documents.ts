import { load, YAMLException, type LoadOptions } from "js-yaml";
import { KUBERNETES_SCHEMA } from "./schema";

const MAX_DOCUMENT_CHARACTERS = 16 * 2 ** 20;
const MAX_DEPTH = 200;
/** What aliases may add to a document, counting one for each node and each character of text. */
const MAX_ALIAS_GROWTH = 4_000_000;

/** Its message never quotes the text, which may be a Secret's. */
export class YamlError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

export interface DocumentText {
  text: string;
  /** Of the first character of `text`, from 1. */
  line: number;
}

export interface YamlLimits {
  maxCharacters?: number;
}

const SEPARATOR = /^\uFEFF?(?:---|\.\.\.)(?=\s|$)/gm;
const BEFORE_CONTENT = /(?:[ \t\uFEFF]*(?:#[^\r\n]*)?\r?\n|%[^\r\n]*\r?\n){0,10000}/y;

function linesIn(text: string, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function contentStart(text: string): number {
  BEFORE_CONTENT.lastIndex = 0;
  BEFORE_CONTENT.test(text);
  return BEFORE_CONTENT.lastIndex;
}

/** Kubernetes splits a stream before it parses, so one broken document does not hide the others. */
export function splitDocuments(stream: string): DocumentText[] {
  const documents: DocumentText[] = [];
  let start = 0;
  let line = 1;
  SEPARATOR.lastIndex = 0;
  for (let found = SEPARATOR.exec(stream); found; found = SEPARATOR.exec(stream)) {
    const text = stream.slice(start, found.index);
    documents.push({ text, line });
    line += linesIn(text);
    start = SEPARATOR.lastIndex;
  }
  documents.push({ text: stream.slice(start), line });
  return documents;
}

/** The first line that is neither blank nor a comment. */
export function contentLine({ text, line }: DocumentText): number {
  return line + linesIn(text, contentStart(text));
}

function expandsWithin(root: unknown, budget: number): boolean {
  let left = budget;
  const visit = (value: unknown, depth: number): boolean => {
    left -= typeof value === "string" ? value.length + 1 : 1;
    if (left < 0 || depth > MAX_DEPTH) return false;
    if (typeof value !== "object" || value === null) return true;
    return Object.values(value).every((child) => visit(child, depth + 1));
  };
  return visit(root, 0);
}

function withoutQuotes(reason: string): string {
  if (reason.startsWith("end of the stream"))
    return "this line fits no key or list: look here and above for a missing colon, stray text or a no-break space";
  if (reason.startsWith("nesting exceeded")) return `it is nested more than ${MAX_DEPTH} levels deep`;
  return reason.replace(/(alias|handle|node with|kind for) ["!].*|(characters|malformed): .*/s, "$1$2");
}

/** The value of one document; undefined or null if it is empty. Throws a YamlError. */
export function parseDocument(
  document: DocumentText,
  { maxCharacters = MAX_DOCUMENT_CHARACTERS, listener }: YamlLimits & Pick<LoadOptions, "listener"> = {},
): unknown {
  const { text, line } = document;
  if (contentStart(text) === text.length) return undefined;
  if (text.length > maxCharacters) throw new YamlError(`the document is over ${maxCharacters / 2 ** 20} MiB`, line);
  const options = { schema: KUBERNETES_SCHEMA, json: true, maxDepth: MAX_DEPTH, maxTotalMergeKeys: 200_000, listener };
  let value: unknown;
  try {
    value = load(text, options);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw new YamlError("the document cannot be read", line);
    const lastLine = linesIn(text.trimEnd());
    throw new YamlError(withoutQuotes(error.reason), line + Math.min(error.mark?.line ?? 0, lastLine));
  }
  if (text.includes("&") && text.includes("*") && !expandsWithin(value, 2 * text.length + MAX_ALIAS_GROWTH))
    throw new YamlError("its aliases expand too far, or refer to themselves", contentLine(document));
  return value;
}

/** The values of all documents that are not empty. Throws a YamlError. */
export function loadAllYaml(text: string, limits?: YamlLimits): unknown[] {
  return splitDocuments(text)
    .map((document) => parseDocument(document, limits))
    .filter((value) => value !== undefined && value !== null);
}

/** The value of the first document that is not empty. Throws a YamlError. */
export function loadYaml(text: string, limits?: YamlLimits): unknown {
  return loadAllYaml(text, limits)[0];
}

/** The line on which each map of a document starts, with the document's value. Slower than `parseDocument`. */
export function parseWithLines(document: DocumentText): { value: unknown; lines: WeakMap<object, number> } {
  const lines = new WeakMap<object, number>();
  const opened: number[] = [];
  const value = parseDocument(document, {
    listener(event, state) {
      if (event === "open") return void opened.push(state.line);
      const line = document.line + (opened.pop() ?? 0);
      const node: unknown = state.result;
      if (typeof node === "object" && node !== null && !lines.has(node)) lines.set(node, line);
    },
  });
  return { value, lines };
}
