import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digest, keepNewest, touch, writeWhole } from "@/server/base/disk-store";
import { memoryStorage, type StoredFile } from "@/server/base/files/storage";
import type { Storage } from "@/server/base/files/tree";
import { LIMITS, megabytes, SPLIT_THE_ESTATE } from "@/server/base/limits";
import type { AgingCache, Memo } from "@/server/base/memo";
import type { Network } from "@/server/base/network/download";
import { Refused } from "@/server/base/network/network-policy";
import { Unavailable } from "@/server/base/source-errors";
import { StillFetching, type HostAnswers, type HostRequest } from "./host-answers";
import type { UnitSlots } from "./unit-slots";

const DOWNLOADS_KEPT = 1000;

type Files = ReadonlyMap<string, StoredFile>;

export interface Download extends HostRequest<Buffer> {
  /** The content never changes, so a copy is as good as the host's answer. */
  fixed: boolean;
}

interface Downloaded {
  bytes: Buffer;
  stale?: string;
}

async function readCopy(path: string): Promise<Buffer | undefined> {
  if (!existsSync(path)) return undefined;
  touch(path);
  return readFile(path).catch(() => undefined);
}

async function downloadTo(path: string, { send }: Download): Promise<Downloaded> {
  const bytes = await send();
  writeWhole(path, bytes);
  await keepNewest(dirname(path), DOWNLOADS_KEPT);
  return { bytes };
}

/** Throws `error` again if no earlier copy may stand in. */
async function copyInstead(path: string, error: unknown): Promise<Downloaded> {
  if (!(error instanceof Unavailable) || error instanceof Refused) throw error;
  const bytes = await readCopy(path);
  if (!bytes) throw error;
  return { bytes, stale: `${error.message} A copy fetched earlier is shown instead.` };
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
    private readonly answers: HostAnswers,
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

  /** A host's answer, which is shared only among renders with the same network policy. */
  ask<T>(request: HostRequest<T>): Promise<T> {
    const policy = JSON.stringify([this.network.offline, this.network.allowedHosts]);
    return this.answers.get({ ...request, key: `${policy} ${request.key}` });
  }

  /** The bytes from the host, or else from the disk, in which case `stale` says why if they could have changed. */
  download(request: Download): Promise<Downloaded> {
    const key = `download ${request.key}`;
    const path = join(
      this.cacheFolder,
      "downloads",
      digest(request.key, JSON.stringify(this.network.allowedHosts ?? null)),
    );
    const open = async () => {
      const isAtHand = request.fixed && existsSync(path);
      const copy = isAtHand && (await this.cache.get(`copy ${path}`, () => readCopy(path)));
      if (copy) return { bytes: copy };
      const send = () => downloadTo(path, request).catch((error: unknown) => copyInstead(path, error));
      return this.ask({ source: request.source, key, send }).catch((error: unknown) => {
        if (!(error instanceof StillFetching)) throw error;
        return copyInstead(path, error);
      });
    };
    return this.slots.waitFor(this.#hold(key, open, ({ bytes }) => bytes.length));
  }
}
