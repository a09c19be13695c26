import { closeSync, fstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { Broken } from "@/server/base/source-errors";
import { LIMITS, megabytes } from "../limits";
import { baseName, parentPath, type EntryType, type Storage } from "./tree";

/** A file's bytes, a link's target, or the mark of a file that was too large to keep. */
export type StoredFile = Buffer | { link: string } | { tooLarge: true };

const tooLarge = () => new Broken(`it is over ${megabytes(LIMITS.fileBytes)}`);

const FIRST_READ = Buffer.allocUnsafe(64 * 1024);

/** Most manifests fit one read, which spares a `stat` for each. */
function readBounded(path: string): Buffer {
  const file = openSync(path, "r");
  try {
    const length = readSync(file, FIRST_READ);
    if (length < FIRST_READ.length) return Buffer.from(FIRST_READ.subarray(0, length));
    const { size } = fstatSync(file);
    if (size > LIMITS.fileBytes) throw tooLarge();
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, readSync(file, bytes, 0, size, 0));
  } finally {
    closeSync(file);
  }
}

/** A folder on disk, without its `.git`. Devices, sockets and pipes are not listed. */
export function folderStorage(root: string): Storage {
  return {
    entries(folder) {
      const entries = new Map<string, EntryType>();
      try {
        for (const entry of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
          if (entry.name === ".git") continue;
          if (entry.isFile()) entries.set(entry.name, "file");
          else if (entry.isDirectory()) entries.set(entry.name, "folder");
          else if (entry.isSymbolicLink()) entries.set(entry.name, "link");
        }
      } catch (error) {
        throw new Broken(`The folder ${folder || "."} cannot be read: ${(error as NodeJS.ErrnoException).code}.`);
      }
      return entries;
    },
    bytes: (file) => readBounded(`${root}/${file}`),
    linkTarget: (link) => readlinkSync(`${root}/${link}`),
  };
}

/** Files in memory, laid over `below` if that is given. Null hides a file. */
export function memoryStorage(files: ReadonlyMap<string, StoredFile | null>, below?: Storage): Storage {
  const folders = new Map<string, Map<string, EntryType | null>>();
  const enter = (path: string, type: EntryType | null) => {
    const parent = parentPath(path);
    const entries = folders.get(parent) ?? new Map<string, EntryType | null>();
    if (parent && !folders.has(parent)) enter(parent, "folder");
    if (folders.size > LIMITS.treeFiles) throw new Broken(`It holds over ${LIMITS.treeFiles} folders.`);
    folders.set(parent, entries.set(baseName(path), type));
  };
  for (const [path, file] of files) {
    if (path.length > LIMITS.pathLength) continue;
    if (path.split("/").some((name) => ["", ".", "..", ".git"].includes(name) || name.includes("\\"))) continue;
    enter(path, file && ("link" in file ? "link" : "file"));
  }
  const isBelow = (folder: string): boolean =>
    folder === "" ||
    (isBelow(parentPath(folder)) && below?.entries(parentPath(folder)).get(baseName(folder)) === "folder");

  return {
    entries(folder) {
      const own = folders.get(folder);
      const entries = new Map(below && (!own || isBelow(folder)) ? below.entries(folder) : []);
      for (const [name, type] of own ?? []) {
        if (type) entries.set(name, type);
        else entries.delete(name);
      }
      return entries;
    },
    bytes(path) {
      const file = files.get(path) ?? below?.bytes(path);
      if (Buffer.isBuffer(file)) return file;
      throw tooLarge();
    },
    linkTarget(path) {
      const file = files.get(path);
      return file && "link" in file ? file.link : (below?.linkTarget(path) ?? "");
    },
  };
}
