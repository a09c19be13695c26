import { readFile } from "node:fs/promises";
import { decodeText } from "@/lib/yaml/decode";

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
