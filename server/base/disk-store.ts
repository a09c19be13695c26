import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

const PARTIAL = ".partial";
const ABANDONED_MS = 60 * 60_000;

export function defaultCacheFolder(): string {
  const { WAVEGATE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(WAVEGATE_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "wavegate"));
}

/** SHA-256 in hex. Lengths are hashed too, so no two lists give the same bytes. */
export function digest(...parts: (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${Buffer.byteLength(part)}:`).update(part);
  return hash.digest("hex");
}

/** Where to make something that is then renamed to `path`. */
export function partialName(path: string): string {
  return `${path}.${randomUUID()}${PARTIAL}`;
}

/** Readers see all of it or nothing. A cache that cannot be written only costs time, so errors are dropped. */
export function writeWhole(path: string, content: string | Buffer): void {
  try {
    const partial = partialName(path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(partial, content, { mode: 0o600 });
    renameSync(partial, path);
  } catch {
    return;
  }
}

/** Marks an entry as used, for `keepNewest`. */
export function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    return;
  }
}

/** Once a folder holds more than `count` entries, removes those used least lately; and what killed writers left. */
export async function keepNewest(folder: string, count: number): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  const looked = names.length > count ? names : names.filter((name) => name.endsWith(PARTIAL));
  const entries = await Promise.all(
    looked.map(async (name) => ({ name, usedAt: (await stat(join(folder, name)).catch(() => null))?.mtimeMs ?? 0 })),
  );
  const whole = entries.filter(({ name }) => !name.endsWith(PARTIAL)).sort((a, b) => b.usedAt - a.usedAt);
  const abandoned = entries.filter(({ name, usedAt }) => name.endsWith(PARTIAL) && Date.now() - usedAt > ABANDONED_MS);
  for (const { name } of [...whole.slice(count), ...abandoned])
    await rm(join(folder, name), { recursive: true, force: true }).catch(() => undefined);
}
