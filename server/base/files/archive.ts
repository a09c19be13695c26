import { posix } from "node:path";
import { gunzipSync } from "node:zlib";
import type { ReadEntry } from "tar";
import { Broken } from "@/server/base/source-errors";
import { LIMITS, megabytes } from "../limits";
import type { StoredFile } from "./storage";

/** The plain files of a tar archive, gzipped or not. Nothing is written to disk. Archives may share their `room`. */
export async function unpack(
  archive: Buffer,
  name: string,
  room = { bytes: LIMITS.unpackedBytes },
): Promise<Map<string, StoredFile>> {
  // Most runs meet no archive, and need not load the parser.
  const { Parser } = await import("tar/parse");
  const files = new Map<string, StoredFile>();
  const onReadEntry = (entry: ReadEntry) => {
    const path = posix.normalize(entry.path);
    if (!["File", "OldFile"].includes(entry.type) || files.size >= LIMITS.treeFiles) return void entry.resume();
    const chunks: Buffer[] = [];
    entry.on("end", () => files.set(path, entry.size > LIMITS.fileBytes ? { tooLarge: true } : Buffer.concat(chunks)));
    entry.on("data", (chunk: Buffer) => chunks.push(chunk));
  };
  const isGzip = (bytes: Buffer) => bytes[0] === 0x1f && bytes[1] === 0x8b;
  try {
    const tar = isGzip(archive) ? gunzipSync(archive, { maxOutputLength: room.bytes }) : archive;
    room.bytes -= tar.length;
    // The parser would unzip a second layer by itself, with no limit.
    if (!isGzip(tar) && room.bytes >= 0) new Parser({ strict: true, brotli: false, zstd: false, onReadEntry }).end(tar);
  } catch {
    files.clear();
  }
  if (files.size === 0 || files.size >= LIMITS.treeFiles)
    throw new Broken(`${name} is not a tar archive, or unpacks to over ${megabytes(LIMITS.unpackedBytes)}.`);
  return files;
}
