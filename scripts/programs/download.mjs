import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { run } from "./shell.mjs";

async function fetchBytes(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(600_000) }).catch((error) => {
    throw new Error(`${url}: ${error.cause?.message ?? error.message}`);
  });
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** From a list of `<hash>  <file>` lines, or a file that holds one bare hash. */
function publishedHash(checksums, file) {
  const lines = checksums.trim().split("\n");
  const entries = lines.map((line) => line.trim().split(/\s+\*?/));
  return entries.find(([, name]) => (name ? basename(name) === file : lines.length === 1))?.[0];
}

/** Installs a maker's release at `target`, only if it matches the checksum that the maker published. */
export async function installRelease({ url, checksums, member }, target) {
  const file = basename(url);
  const expected = publishedHash(String(await fetchBytes(checksums)), file);
  if (!expected) throw new Error(`${checksums} lists no checksum for ${file}`);
  const bytes = await fetchBytes(url);
  const actual = createHash(expected.length === 128 ? "sha512" : "sha256")
    .update(bytes)
    .digest("hex");
  if (actual !== expected.toLowerCase()) throw new Error(`${url} has the checksum ${actual}, not ${expected}`);

  mkdirSync(dirname(target), { recursive: true });
  const folder = mkdtempSync(`${target}-`);
  try {
    writeFileSync(join(folder, file), bytes);
    if (member && !run("tar", ["-xf", file, member], { cwd: folder })) throw new Error(`${file} holds no ${member}`);
    chmodSync(join(folder, member ?? file), 0o755);
    renameSync(join(folder, member ?? file), target);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
