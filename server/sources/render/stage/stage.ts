import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText } from "@/lib/base/yaml/decode";
import { digest } from "@/server/base/disk-store";
import { pathInside } from "@/server/base/files/tree";
import { LIMITS, megabytes } from "@/server/base/limits";
import { Broken } from "@/server/base/source-errors";

const BYTE_ORDER_MARKS = new Set(["fffe", "feff", "efbb"]);
const TEXT_FILE = /\.(ya?ml|json|tpl|env|txt|(j|lib)sonnet)$/i;

/** All the files that a program will see. It holds no link, so what is not put here is out of its reach. */
export class Stage {
  readonly files = new Map<string, Buffer>();
  #size = 0;

  put(path: string, content: Buffer | string): void {
    const isMarked =
      Buffer.isBuffer(content) && TEXT_FILE.test(path) && BYTE_ORDER_MARKS.has(content.toString("hex", 0, 2));
    const text = isMarked ? decodeText(content) : content;
    const bytes = typeof text === "string" ? Buffer.from(text) : text;
    this.#size += bytes.length;
    if (this.#size > LIMITS.treeBytes || this.files.size >= LIMITS.treeFiles)
      throw new Broken(`Its files come to over ${megabytes(LIMITS.treeBytes)}, or number over ${LIMITS.treeFiles}.`);
    this.files.set(pathInside("", path), bytes);
  }

  digest(): string {
    const entries = [...this.files].sort(([a], [b]) => (a < b ? -1 : 1));
    return digest(entries.map(([path, bytes]) => digest(path, bytes)).join(""));
  }

  writeTo(folder: string): void {
    const made = new Set([folder]);
    for (const [path, bytes] of this.files) {
      const target = join(folder, path);
      if (!made.has(dirname(target))) mkdirSync(dirname(target), { recursive: true });
      made.add(dirname(target));
      writeFileSync(target, bytes);
    }
  }
}
