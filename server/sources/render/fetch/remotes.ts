import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { DiskShares } from "@/server/base/disk-shares";
import { digest, keepNewest, touch, writeWhole } from "@/server/base/disk-store";
import { memoryStorage, type StoredFile } from "@/server/base/files/storage";
import type { Storage } from "@/server/base/files/tree";
import { LIMITS, megabytes, shareOf, SPLIT_THE_ESTATE } from "@/server/base/limits";
import { Memo, type AgingCache } from "@/server/base/memo";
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

async function downloadTo(path: string, { send }: Download, remotes: Remotes): Promise<Downloaded> {
  const bytes = await send();
  writeWhole(path, bytes);
  await remotes.noteOnDisk(path);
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

/** What a render holds in memory of the sources of an estate, or of one tenant's. */
class Held {
  readonly #keys = new Set<string>();
  bytes = 0;

  has(key: string): boolean {
    return this.#keys.has(key);
  }

  add(key: string, bytes: number): void {
    if (!this.has(key)) this.bytes += bytes;
    this.#keys.add(key);
  }
}

export interface RemoteServices {
  network: Network;
  cacheFolder: string;
  slots: UnitSlots;
  cache: AgingCache;
  answers: HostAnswers;
  /** Set on a server with tenants. */
  disk?: DiskShares;
}

/** What every kind of remote source shares during one render. */
export class Remotes {
  readonly network: Network;
  readonly cacheFolder: string;
  readonly slots: UnitSlots;
  readonly cache: AgingCache;
  readonly #own = new Held();

  constructor(
    private readonly services: RemoteServices,
    readonly memo: Memo,
    readonly share?: string,
    private readonly estate = new Held(),
  ) {
    ({ network: this.network, cacheFolder: this.cacheFolder, slots: this.slots, cache: this.cache } = services);
  }

  /** A tenant has a memo of its own, so that one's lack of room is never another's answer. */
  forShare(share: string): Remotes {
    return this.memo.get(`share ${share}`, () => new Remotes(this.services, new Memo(), share, this.estate));
  }

  /** Counts what is about to be kept in memory. Throws Unavailable if it would take a tenant past its share. */
  reserve(key: string, bytes: number): void {
    const room = shareOf(LIMITS.fetchedBytes);
    const isNew = !this.#own.has(key);
    if (this.share !== undefined && isNew && this.#own.bytes + bytes > room)
      throw new Unavailable(`The sources of ${this.share} come to over its share of ${megabytes(room)}.`);
    this.#own.add(key, bytes);
    this.estate.add(key, bytes);
  }

  /** Call it for what has been written to the cache. */
  async noteOnDisk(path: string): Promise<void> {
    await this.services.disk?.note(path, this.share);
  }

  /** Past the limit, nothing more is opened. */
  #hold<T>(key: string, open: () => Promise<T>, sizeOf: (value: T) => number): Promise<T> {
    return this.memo.get(`held ${key}`, async () => {
      if (this.estate.bytes > LIMITS.fetchedBytes && !this.estate.has(key))
        throw new Unavailable(`The estate's sources come to over ${megabytes(LIMITS.fetchedBytes)}.`, SPLIT_THE_ESTATE);
      this.reserve(`room for ${key}`, 0);
      const value = await open();
      try {
        this.reserve(key, sizeOf(value));
      } catch (error) {
        // The caches hold it all the same, so the tenant gets to open nothing more.
        this.#own.add(key, sizeOf(value));
        throw error;
      }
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
    return this.services.answers.get({ ...request, key: `${policy} ${request.key}` });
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
      const send = () => downloadTo(path, request, this).catch((error: unknown) => copyInstead(path, error));
      return this.ask({ source: request.source, key, send }).catch((error: unknown) => {
        if (!(error instanceof StillFetching)) throw error;
        return copyInstead(path, error);
      });
    };
    return this.slots.waitFor(this.#hold(key, open, ({ bytes }) => bytes.length));
  }
}
