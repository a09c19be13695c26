import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { digest, keepNewest, touch, writeWhole } from "@/server/base/disk-store";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const ENTRIES_KEPT = 20_000;

/**
 * What programs printed, by a digest of all their inputs. An entry is encrypted with a key made from that digest,
 * so only someone who has the inputs can read it, and a damaged one reads as absent.
 */
export class RenderCache {
  readonly #folder: string;
  #written = 0;

  constructor(cacheFolder: string) {
    this.#folder = join(cacheFolder, "rendered-v1");
  }

  #locate(inputs: string): { path: string; key: Buffer } {
    return { path: join(this.#folder, digest("name", inputs)), key: Buffer.from(digest("key", inputs), "hex") };
  }

  read(inputs: string): string | undefined {
    const { path, key } = this.#locate(inputs);
    try {
      const entry = readFileSync(path);
      const decipher = createDecipheriv(CIPHER, key, entry.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(entry.subarray(-TAG_BYTES));
      const text = Buffer.concat([decipher.update(entry.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      touch(path);
      return text.toString();
    } catch {
      return undefined;
    }
  }

  /** Gives the entry's path. */
  write(inputs: string, text: string): string {
    const { path, key } = this.#locate(inputs);
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce);
    writeWhole(path, Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]));
    this.#written++;
    return path;
  }

  async prune(): Promise<void> {
    if (this.#written === 0) return;
    this.#written = 0;
    await keepNewest(this.#folder, ENTRIES_KEPT);
  }
}
