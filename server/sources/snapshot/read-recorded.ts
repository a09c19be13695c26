import { constants } from "node:buffer";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { textAt } from "@/lib/model/kube";
import { decodeText } from "@/lib/base/yaml/decode";
import { loadAllYaml, YamlError } from "@/lib/base/yaml/documents";
import { SNAPSHOT_FORMAT } from "./format";
import { openDump } from "./open-dump";
import { openSnapshot } from "./open-snapshot";
import type { Recorded } from "./recorded";

const MAX_BYTES = constants.MAX_STRING_LENGTH;
const TOO_LARGE = "it is over 512 MiB; split the estate by context or namespace";
const CAUSES: Record<string, string> = {
  ENOENT: "no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  ERR_BUFFER_TOO_LARGE: TOO_LARGE,
  ERR_STRING_TOO_LONG: TOO_LARGE,
  ERR_FS_FILE_TOO_LARGE: TOO_LARGE,
  Z_BUF_ERROR: "its gzip stream is cut short",
  Z_DATA_ERROR: "its gzip stream is damaged",
};

async function readText(file: string): Promise<string> {
  try {
    const bytes = await readFile(file);
    const isZipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return decodeText(isZipped ? await promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES }) : bytes);
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${CAUSES[textAt(error, "code") ?? ""] ?? String(error)}.`, { cause: error });
  }
}

/** The parser's own message quotes the text, so only the place is taken from it. */
function describeBadJson(text: string, error: unknown): string {
  const position = /position (\d+)/.exec(String(error))?.[1];
  if (String(error).includes("end of JSON") || Number(position) >= text.trimEnd().length) return "it is cut short";
  return `it is not valid JSON${position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : ""}`;
}

function parse(text: string, file: string): unknown[] {
  const isJson = /^\s*\{/.test(text);
  try {
    if (isJson) return [JSON.parse(text)];
  } catch (error) {
    if (text.slice(0, 100).includes(`"${SNAPSHOT_FORMAT}"`))
      throw new Error(`${file} is a damaged snapshot: ${describeBadJson(text, error)}.`);
  }
  // Appending one `kubectl get` to another leaves no separator between their Lists.
  const separated = isJson
    ? text.replace(/^\}\r?\n\{/gm, "}\n--- {")
    : text.replace(/(?<=[^-\r]\r?\n)apiVersion: v1(?=\r?\nitems:)/g, "--- #");
  try {
    return loadAllYaml(separated, { maxCharacters: MAX_BYTES, maxItems: Infinity });
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new Error(`${file}:${error.line}: invalid ${isJson ? "JSON" : "YAML"}: ${error.message}.`, { cause: error });
  }
}

/** Opens a Wavegate snapshot or a `kubectl get` dump, gzipped or not. Throws with the file and the cause. */
export async function readRecorded(file: string): Promise<Recorded> {
  const documents = parse(await readText(file), file);
  return textAt(documents[0], "format") === SNAPSHOT_FORMAT
    ? openSnapshot(documents[0], file)
    : openDump(documents, file);
}
