import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { digest, keepNewest, touch, writeWhole } from "@/server/base/disk-store";
import { memoryStorage, type StoredFile } from "@/server/base/files/storage";
import type { Storage } from "@/server/base/files/tree";
import { LIMITS, megabytes, SPLIT_THE_ESTATE } from "@/server/base/limits";
import type { AgingCache, Memo } from "@/server/base/memo";
import type { Network } from "@/server/base/network/download";
import { Refused } from "@/server/base/network/network-policy";
import { Unavailable } from "@/server/base/source-errors";
import type { UnitSlots } from "./unit-slots";

const DOWNLOADS_KEPT = 1000;

type Files = ReadonlyMap<string, StoredFile>;

export interface Download {
  /** Names it in the cache. */
  key: string;
  /** It never changes, so a copy is as good as the host's answer. */
  fixed: boolean;
  fetch(): Promise<Buffer>;
}

interface Downloaded {
  bytes: Buffer;
  stale?: string;
}

/** What every kind of remote source shares during one render. */
export class Remotes {
  #heldBytes = 0;

  constructor(
    readonly network: Network,
    readonly cacheFolder: string,
    readonly slots: UnitSlots,
    readonly cache: AgingCache,
    readonly memo: Memo,
    private readonly refreshMs: number,
  ) {}

  /** Counts what stays in memory. Past the limit, nothing more is opened. */
  #hold<T>(key: string, open: () => Promise<T>, sizeOf: (value: T) => number): Promise<T> {
    return this.memo.get(`held ${key}`, async () => {
      if (this.#heldBytes > LIMITS.fetchedBytes)
        throw new Unavailable(`The estate's sources come to over ${megabytes(LIMITS.fetchedBytes)}.`, SPLIT_THE_ESTATE);
      const value = await open();
      this.#heldBytes += sizeOf(value);
      return value;
    });
  }

  /** The files of a commit or an archive. `key` names their content, so they are read once for many renders. */
  async storage(key: string, read: () => Promise<Files> | Files): Promise<Storage> {
    const open = async () => {
      const files = await read();
      const size = [...files.values()].reduce((sum, file) => sum + (Buffer.isBuffer(file) ? file.length : 0), 0);
      return { storage: memoryStorage(files), size };
    };
    const held = await this.#hold(
      key,
      () => this.cache.get(key, open),
      ({ size }) => size,
    );
    return held.storage;
  }

  /** Asks a host at most once in a render, and not again while its last answer is recent. */
  recent<T>(key: string, ask: () => Promise<T>): Promise<T> {
    const policy = JSON.stringify([this.network.offline, this.network.allowedHosts]);
    const outcome = this.memo.get(`recent ${key}`, () => {
      const last = this.cache.get(`recent ${policy} ${key}`, (): { at: number; value?: T } => ({ at: -Infinity }));
      const refresh = async () => {
        if (last.value !== undefined && performance.now() - last.at < this.refreshMs) return last.value;
        const value = await ask();
        Object.assign(last, { at: performance.now(), value });
        return value;
      };
      // Wrapped, because a Memo forgets a promise that fails.
      return { answer: refresh() };
    });
    return outcome.answer;
  }

  /** From the host, or else from the cache, in which case `stale` says why if it could have changed. */
  download(request: Download): Promise<Downloaded> {
    const key = `download ${request.key}`;
    const open = () => this.recent(key, () => this.#fetchOrRecall(request));
    return this.slots.waitFor(this.#hold(key, open, ({ bytes }) => bytes.length));
  }

  async #fetchOrRecall({ key, fixed, fetch }: Download): Promise<Downloaded> {
    const folder = join(this.cacheFolder, "downloads");
    const path = join(folder, digest(key, JSON.stringify(this.network.allowedHosts ?? null)));
    const copy = await readFile(path).catch(() => undefined);
    if (copy) touch(path);
    if (copy && fixed) return { bytes: copy };
    try {
      const bytes = await fetch();
      writeWhole(path, bytes);
      await keepNewest(folder, DOWNLOADS_KEPT);
      return { bytes };
    } catch (error) {
      if (!copy || !(error instanceof Unavailable) || error instanceof Refused) throw error;
      return { bytes: copy, stale: `${error.message} A copy fetched earlier is shown instead.` };
    }
  }
}
