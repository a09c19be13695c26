import { load, YAMLException, type LoadOptions } from "js-yaml";
import { AliasRoom, expandedSize, hasMoreItems, YAML_LIMITS } from "./limits";
import { withMergesInOrder } from "./merge-order";
import { GO_YAML_SCHEMA } from "./schema";

/** The message never quotes the YAML, which may hold a secret. */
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
  /** The line of the first character of `text`, counting from 1. */
  line: number;
  /** All the documents of a stream share one budget for aliases. */
  aliasRoom: AliasRoom;
}

export interface YamlLimits {
  /** The limit for one document. */
  maxCharacters?: number;
  /** The limit for the whole stream. */
  maxItems?: number;
}

const SEPARATOR = /^\uFEFF?(?:---|\.\.\.)(?=\s|$)/gm;
/** yq writes a merge key as `!!merge <<`. On a map's first key, js-yaml takes that tag for the map's. */
const MERGE_TAG = /^([ -]*)!!merge +(?=<<)/gm;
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

/**
 * Splits a stream before it is parsed, so that one broken document does not hide the others. Throws a YamlError if the
 * stream is too large as a whole.
 */
export function splitDocuments(stream: string, { maxItems = YAML_LIMITS.items }: YamlLimits = {}): DocumentText[] {
  if (hasMoreItems(stream, maxItems)) throw new YamlError(`it has over ${maxItems} lines and list items`, 1);
  const aliasRoom = new AliasRoom(stream.length);
  const documents: DocumentText[] = [];
  let start = 0;
  let line = 1;
  SEPARATOR.lastIndex = 0;
  for (let found = SEPARATOR.exec(stream); found; found = SEPARATOR.exec(stream)) {
    const text = stream.slice(start, found.index);
    if (documents.push({ text, line, aliasRoom }) > maxItems / YAML_LIMITS.itemsPerDocument)
      throw new YamlError(`it has over ${maxItems / YAML_LIMITS.itemsPerDocument} documents`, line);
    line += linesIn(text);
    start = SEPARATOR.lastIndex;
  }
  documents.push({ text: stream.slice(start), line, aliasRoom });
  return documents;
}

/** The first line that is neither blank nor a comment. */
export function contentLine({ text, line }: DocumentText): number {
  return line + linesIn(text, contentStart(text));
}

function withoutQuotes(reason: string): string {
  if (reason.startsWith("end of the stream"))
    return "this line fits no key or list: look here and above for a missing colon, stray text or a no-break space";
  if (reason.startsWith("nesting exceeded")) return `it is nested more than ${YAML_LIMITS.depth} levels deep`;
  return reason.replace(/(alias|handle|node with|kind for) ["!].*|(characters|malformed): .*/s, "$1$2");
}

/** Each alias is paid for as it is read, since the parser itself copies one that is a key. */
function loadWithAliases(document: DocumentText, options: LoadOptions): unknown {
  const { text, aliasRoom } = document;
  const refusal = () => new YamlError("its aliases expand too far, or refer to themselves", contentLine(document));
  let added = 0;
  let paidUpTo = -1;
  const value = load(text, {
    ...options,
    listener(event, state) {
      options.listener?.call(this, event, state);
      const isAlias = event === "close" && state.kind === null && state.result !== null;
      if (!isAlias || state.position === paidUpTo) return;
      paidUpTo = state.position;
      added += aliasRoom.take(state.result);
      if (added === Infinity) throw refusal();
    },
  });
  // An alias inside its own anchor was measured while the anchor's value was still incomplete.
  if (added > 0 && expandedSize(value, 2 * text.length + added) === Infinity) throw refusal();
  return value;
}

interface ParseOptions extends YamlLimits, Pick<LoadOptions, "listener"> {
  /** Is told of a map that has one key twice. The last value counts, as for kubectl. */
  onRepeatedKey?(line: number): void;
}

/** The value of one document; undefined or null if it is empty. Throws a YamlError. */
export function parseDocument(
  written: DocumentText,
  { maxCharacters = YAML_LIMITS.documentCharacters, listener, onRepeatedKey }: ParseOptions = {},
): unknown {
  const document = written.text.includes("!!merge")
    ? { ...written, text: written.text.replace(MERGE_TAG, "$1") }
    : written;
  const { text, line } = document;
  if (contentStart(text) === text.length) return undefined;
  if (text.length > maxCharacters) throw new YamlError(`the document is over ${maxCharacters / 2 ** 20} MiB`, line);
  const options = {
    schema: GO_YAML_SCHEMA,
    json: !onRepeatedKey,
    maxDepth: YAML_LIMITS.depth,
    maxTotalMergeKeys: 200_000,
    listener: /<< *:/.test(text) ? withMergesInOrder(listener) : listener,
  };
  try {
    const mayHaveAliases = text.includes("&") && text.includes("*");
    return mayHaveAliases ? loadWithAliases(document, options) : load(text, options);
  } catch (error) {
    if (error instanceof YamlError) throw error;
    if (!(error instanceof YAMLException)) throw new YamlError("the document cannot be read", line);
    if (onRepeatedKey && error.reason === "duplicated mapping key") {
      onRepeatedKey(line + (error.mark?.line ?? 0));
      return parseDocument(document, { maxCharacters, listener });
    }
    const lastLine = linesIn(text.trimEnd());
    throw new YamlError(withoutQuotes(error.reason), line + Math.min(error.mark?.line ?? 0, lastLine));
  }
}

/** The values of all documents that are not empty. Throws a YamlError. */
export function loadAllYaml(text: string, limits?: YamlLimits): unknown[] {
  return splitDocuments(text, limits)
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
