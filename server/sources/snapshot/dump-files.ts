import { constants } from "node:buffer";
import { readFile as readDescriptor } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { isatty } from "node:tty";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { compareText, memoize } from "@/lib/base/collections";
import { decodeText } from "@/lib/base/yaml/decode";
import { textAt } from "@/lib/model/kube";

export interface DumpFile {
  /** For messages. */
  name: string;
  /** It lies in a folder that was named, beside logs and whatever else. */
  wasFound: boolean;
  text(): Promise<string>;
}

const STANDARD_INPUT = "-";
const TOO_LARGE = "it is over 512 MiB; split it into several files";
const CAUSES: Record<string, string> = {
  ENOENT: "no such file",
  EACCES: "permission denied",
  ERR_BUFFER_TOO_LARGE: TOO_LARGE,
  ERR_STRING_TOO_LONG: TOO_LARGE,
  ERR_FS_FILE_TOO_LARGE: TOO_LARGE,
  Z_BUF_ERROR: "its gzip stream is cut short",
  Z_DATA_ERROR: "its gzip stream is damaged",
};

const DUMP_NAME = /(?:^[^.]+|\.(?:ya?ml|jsonl?|ndjson|txt|out|dump|snapshot))(?:\.gz)?$/i;
/** `kubectl cluster-info dump` gives each Pod's log this name. */
const LOG_NAME = "logs.txt";

async function explained<Value>(name: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    throw new Error(`Cannot read ${name}: ${CAUSES[textAt(error, "code") ?? ""] ?? String(error)}.`, { cause: error });
  }
}

/** A pipe can be read only once, and some commands load the state twice. */
const readPipe = memoize((path: string) => (path === STANDARD_INPUT ? promisify(readDescriptor)(0) : readFile(path)));

function dumpFile(name: string, wasFound: boolean, read: () => Promise<Buffer>): DumpFile {
  async function text() {
    const bytes = await explained(name, async () => {
      const stored = await read();
      const isZipped = stored[0] === 0x1f && stored[1] === 0x8b;
      return isZipped ? promisify(gunzip)(stored, { maxOutputLength: constants.MAX_STRING_LENGTH }) : stored;
    });
    if (bytes.toString("latin1", 257, 263).match(/^ustar[\0 ]/) || bytes.toString("latin1", 0, 4) === "PK\u0003\u0004")
      throw new Error(`${name} is an archive. Unpack it, and give the folder.`);
    return explained(name, async () => decodeText(bytes));
  }
  return { name, wasFound, text };
}

async function filesUnder(folder: string): Promise<DumpFile[]> {
  const entries = await explained(folder, () => readdir(folder, { withFileTypes: true }));
  const files: DumpFile[][] = [];
  for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory()) files.push(await filesUnder(path));
    else if (DUMP_NAME.test(entry.name) && entry.name !== LOG_NAME) {
      const isFile = entry.isFile() || (await stat(path).catch(() => undefined))?.isFile();
      if (isFile) files.push([dumpFile(path, true, () => readFile(path))]);
    }
  }
  return files.flat();
}

/** What one `--snapshot` names: a file, the files of a folder, or standard input. */
export async function filesAt(path: string): Promise<DumpFile[]> {
  if (path === STANDARD_INPUT) {
    if (isatty(0)) throw new Error("--snapshot - reads standard input, and nothing is piped into it.");
    return [dumpFile("standard input", false, () => readPipe(path))];
  }
  const found = await explained(path, () => stat(path));
  if (found.isDirectory()) return filesUnder(path);
  return [dumpFile(path, false, () => (found.isFile() ? readFile(path) : readPipe(path)))];
}
