import { Broken } from "@/server/base/source-errors";
import { LIMITS, megabytes } from "@/server/base/limits";
import type { StoredFile } from "@/server/base/files/storage";
import { gitBytes, type GitOptions } from "./git";

/** No renderer looks inside these, so a large one is kept as an empty file. */
const MEDIA = /\.(png|jpe?g|gif|webp|svg|ico|pdf|mp[34]|mov|woff2?|ttf|zip|jar|iso|exe|so|psd|pptx?)$/i;
const SMALL_BYTES = 64 * 1024;
const ENTRY = /^(\d+) blob (\w+) +(\d+)\t(.+)$/s;

/** The files of a commit, straight from the object store: no checkout, filter or hook is involved. `reserve` may refuse their size. */
export async function readCommit(
  commit: string,
  options: GitOptions,
  reserve?: (bytes: number) => void,
): Promise<Map<string, StoredFile>> {
  const listing = await gitBytes(["ls-tree", "-r", "-l", "-z", "--full-tree", commit], {
    ...options,
    maxOutputBytes: LIMITS.outputBytes,
  });
  const files = new Map<string, StoredFile>();
  const wanted: { path: string; id: string; size: number; isLink: boolean }[] = [];
  const tooLarge = new Broken(
    `Commit ${commit} holds over ${megabytes(LIMITS.treeBytes)} or ${LIMITS.treeFiles} files.`,
  );
  const lines = listing.toString().split("\0", LIMITS.treeFiles + 2);
  if (lines.length > LIMITS.treeFiles + 1) throw tooLarge;
  for (const line of lines) {
    const [, mode, id = "", length, path] = ENTRY.exec(line) ?? [];
    const size = Number(length);
    if (path === undefined) continue;
    if (size > SMALL_BYTES && MEDIA.test(path)) files.set(path, Buffer.alloc(0));
    else if (size > LIMITS.fileBytes) files.set(path, { tooLarge: true });
    else wanted.push({ path, id, size, isLink: mode === "120000" });
  }
  const total = wanted.reduce((sum, { size }) => sum + size, 0);
  if (total > LIMITS.treeBytes) throw tooLarge;
  reserve?.(total);

  const input = wanted.map(({ id }) => `${id}\n`).join("");
  const blobs = await gitBytes(["cat-file", "--batch"], { ...options, input, maxOutputBytes: 2 * LIMITS.treeBytes });
  let position = 0;
  for (const { path, size, isLink } of wanted) {
    const start = blobs.indexOf("\n", position) + 1;
    const bytes = blobs.subarray(start, start + size);
    files.set(path, isLink ? { link: bytes.toString() } : bytes);
    position = start + size + 1;
  }
  return files;
}
