import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { LIMITS } from "./limits";

const namesIn = (folder: string) =>
  readdir(folder).then(
    (names) => names.map((name) => join(folder, name)),
    () => [],
  );

/** The size of a file or a folder. What goes away meanwhile counts as nothing. */
export async function bytesAt(path: string): Promise<number> {
  const entry = await lstat(path).catch(() => undefined);
  if (!entry?.isDirectory()) return entry?.size ?? 0;
  const sizes = await Promise.all((await namesIn(path)).map(bytesAt));
  return sizes.reduce((sum, size) => sum + size, 0);
}

interface Holding {
  bytes: number;
  /** The size of each entry, oldest first. */
  entries: Map<string, number>;
}

/** Keeps the cache within its total. Room is made at the cost of whoever has written most. */
export class DiskShares {
  readonly #holdings = new Map<string | undefined, Holding>();
  readonly #inTurn = pLimit(1);

  /** What earlier runs left counts as the administrators'. */
  constructor(cacheFolder: string) {
    void this.#inTurn(async () => {
      const commits = (await namesIn(join(cacheFolder, "git"))).map((mirror) => join(mirror, "commits"));
      for (const folder of [...commits, join(cacheFolder, "downloads"), join(cacheFolder, "rendered-v1")])
        for (const path of await namesIn(folder)) await this.#count(path, undefined);
    });
  }

  async #count(path: string, share: string | undefined): Promise<void> {
    for (const holding of this.#holdings.values()) {
      holding.bytes -= holding.entries.get(path) ?? 0;
      holding.entries.delete(path);
    }
    const holding = this.#holdings.get(share) ?? { bytes: 0, entries: new Map() };
    const bytes = await bytesAt(path);
    holding.entries.set(path, bytes);
    holding.bytes += bytes;
    this.#holdings.set(share, holding);
  }

  async #makeRoom(newest: string): Promise<void> {
    const holdings = [...this.#holdings.values()];
    while (holdings.reduce((sum, { bytes }) => sum + bytes, 0) > LIMITS.cacheBytes) {
      const largest = holdings.reduce((a, b) => (b.bytes > a.bytes ? b : a));
      const [oldest] = largest.entries;
      if (!oldest || oldest[0] === newest) return;
      const [path, bytes] = oldest;
      largest.entries.delete(path);
      largest.bytes -= bytes;
      await rm(path, { recursive: true, force: true }).catch(() => undefined);
    }
  }

  /** Call it for each file or folder that has been written to the cache. */
  note(path: string, share: string | undefined): Promise<void> {
    return this.#inTurn(async () => {
      await this.#count(path, share);
      await this.#makeRoom(path);
    });
  }
}
