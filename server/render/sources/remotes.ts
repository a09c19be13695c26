import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import { Unavailable } from "../contents";
import { digest, keepNewest, touch, writeWhole } from "../disk-store";
import type { Memo } from "../memo";
import type { Network } from "./download";

const DOWNLOADS_KEPT = 1000;

export interface Download {
  /** Names it in the cache. */
  key: string;
  /** It never changes, so a copy is as good as the host's answer. */
  fixed: boolean;
  fetch(): Promise<Buffer>;
}

/** What every kind of remote source shares during one render. */
export class Remotes {
  constructor(
    readonly network: Network,
    readonly cacheFolder: string,
    readonly limit: LimitFunction,
    readonly lasting: Memo,
    readonly once: Memo,
    private readonly refreshMs: number,
  ) {}

  /** Asks a host at most once in a render, and not again while its last answer is recent. */
  recent<T>(key: string, ask: () => Promise<T>): Promise<T> {
    const policy = JSON.stringify([this.network.offline, this.network.allowedHosts]);
    const outcome = this.once.get(`recent ${key}`, () => {
      const last = this.lasting.get(`recent ${policy} ${key}`, (): { at: number; value?: T } => ({ at: -Infinity }));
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
  download({ key, fixed, fetch }: Download): Promise<{ bytes: Buffer; stale?: string }> {
    return this.recent(`download ${key}`, async () => {
      const folder = join(this.cacheFolder, "downloads");
      const path = join(folder, digest(key, JSON.stringify(this.network.allowedHosts ?? null)));
      const copy = await readFile(path).catch(() => undefined);
      if (copy) touch(path);
      if (copy && fixed) return { bytes: copy };
      try {
        const bytes = await this.limit(fetch);
        writeWhole(path, bytes);
        await keepNewest(folder, DOWNLOADS_KEPT);
        return { bytes };
      } catch (error) {
        if (!copy || !(error instanceof Unavailable)) throw error;
        return { bytes: copy, stale: `${error.message} A copy fetched earlier is shown instead.` };
      }
    });
  }
}
