import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { decodeText } from "@/lib/base/yaml/decode";
import { folderStorage } from "@/server/base/files/storage";
import { Tree } from "@/server/base/files/tree";

/** A file that comes with the repository, and so may not be a link that leaves it. */
export function readOwnFile(folder: string, name: string): string | undefined {
  return existsSync(resolve(folder, name)) ? new Tree(folderStorage(resolve(folder))).text(name) : undefined;
}

/** The text of a file that the user named, or undefined if there is none. */
export async function readUserFile(file: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new Error(`${file} cannot be read: ${code === "EISDIR" ? "it is a folder" : code}.`, { cause: error });
  }
}
