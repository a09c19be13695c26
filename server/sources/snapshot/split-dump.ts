/* Appending one `kubectl get` to another leaves no separator, and YAML would let the last object overwrite the rest. */
import { constants } from "node:buffer";
import { loadYaml, YamlError } from "@/lib/base/yaml/documents";
import { withoutTerminalNoise } from "./terminal-text";

export interface DumpDocument {
  value: unknown;
  line: number;
}

interface Piece {
  text: string;
  line: number;
  isJson?: boolean;
}

const LIMITS = { maxCharacters: constants.MAX_STRING_LENGTH, maxItems: Infinity };
const KEY = /^["']?([a-z][\w./-]*)["']? *:(?:\s+|$)(.*)/;
const JSON_START = /\{|\[\s*[{\]]/y;
const JSON_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]]/g;
const SEPARATOR = /^(?:---|\.\.\.)(?=\s|$)/;
const ITEM = /^-(?:\s|$)/;

function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Just past the bracket that closes the one at `start`. */
function endOfJson(text: string, start: number): number | undefined {
  let depth = 0;
  JSON_TOKEN.lastIndex = start;
  for (let found = JSON_TOKEN.exec(text); found; found = JSON_TOKEN.exec(text)) {
    if (found[0] === "{" || found[0] === "[") depth++;
    else if (found[0].length === 1 && --depth === 0) return JSON_TOKEN.lastIndex;
  }
  return undefined;
}

/** The YAML document that is being gathered, line by line. */
class OpenDocument {
  readonly lines: string[] = [];
  readonly #keys: string[] = [];
  /** Items at the margin continue it: it is a list, or its last key may have opened one. */
  takesItems = false;
  hasItems = false;

  constructor(readonly line: number) {}

  /** kubectl sorts an object's keys, and a few, such as `addressType`, come before `apiVersion`. */
  endsBefore(key: string): boolean {
    const keys = this.#keys;
    if (keys.length === 0 || keys.includes(key)) return true;
    const isSorted = keys.every((each, index) => index === 0 || (keys[index - 1] ?? "") < each);
    return key < "apiVersion" && isSorted && ["apiVersion", "kind", "metadata"].every((each) => keys.includes(each));
  }

  addKey(key: string, value: string): void {
    this.#keys.push(key);
    this.hasItems = false;
    this.takesItems = /^(?:&\S+\s*)?(?:#|$)/.test(value);
  }
}

function* piecesOf(text: string): Generator<Piece> {
  let open: OpenDocument | undefined;
  /** Text at the margin that is no YAML. Between objects it is a title or a prompt; inside one it is damage. */
  let stray: string[] = [];
  let [at, line] = [0, 1];
  function* close() {
    if (open) yield { text: `${open.lines.join("\n")}\n`, line: open.line };
    [open, stray] = [undefined, []];
  }
  while (at < text.length) {
    JSON_START.lastIndex = at;
    if (JSON_START.test(text)) {
      yield* close();
      const end = endOfJson(text, at);
      if (end === undefined) throw new YamlError("the JSON that begins here is cut short", line);
      const json = text.slice(at, end);
      yield { text: json, line, isJson: true };
      line += lineBreaksIn(json);
      for (at = end; text[at] === " " || text[at] === ",";) at++;
      continue;
    }
    const end = text.indexOf("\n", at);
    const current = text.slice(at, end < 0 ? undefined : end);
    const separator = SEPARATOR.exec(current);
    if (separator) {
      yield* close();
      for (at += separator[0].length; text[at] === " ";) at++;
      continue;
    }
    const [, key, value = ""] = KEY.exec(current.trimEnd()) ?? [];
    const isItem = ITEM.test(current);
    const isBlank = /^\s*(?:#|$)/.test(current);
    const isInside = !isBlank && (isItem || /^\s/.test(current));
    if (key ? open?.endsBefore(key) : isItem && !open?.takesItems) yield* close();
    if (key || isInside) {
      open ??= new OpenDocument(line);
      for (const skipped of stray) open.lines.push(key ? skipped.replace(/^\S.*/, "") : skipped);
      stray = [];
      if (key) open.addKey(key, value);
      else if (isItem) open.takesItems = open.hasItems = true;
      else open.takesItems = open.hasItems;
      open.lines.push(current);
    } else if (!isBlank && /\bapiVersion"?:/.test(current))
      throw new YamlError("other text stands before the object on this line", line);
    else if (open) stray.push(current);
    [at, line] = [end < 0 ? text.length : end + 1, line + 1];
  }
  yield* close();
}

function parsed({ text, line, isJson }: Piece): unknown {
  try {
    if (isJson) return JSON.parse(text);
  } catch {
    // `kubectl -o kyaml` writes braces too, and the YAML parser names the line of a fault.
  }
  try {
    return loadYaml(text, LIMITS);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new YamlError(`invalid ${isJson ? "JSON" : "YAML"}: ${error.message}`, line + error.line - 1);
  }
}

/** The YAML and JSON values in a text, however they were joined. Throws a YamlError. */
export function splitDump(text: string): DumpDocument[] {
  const documents: DumpDocument[] = [];
  for (const piece of piecesOf(withoutTerminalNoise(text))) documents.push({ value: parsed(piece), line: piece.line });
  return documents;
}
