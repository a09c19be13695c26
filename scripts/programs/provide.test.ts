import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, expect, it, vi } from "vitest";
import { providePrograms } from "./provide.mjs";

const root = mkdtempSync(join(tmpdir(), "wavegate-provide-"));
const SCRIPT = "#!/bin/sh\necho released\n";
mkdirSync(join(root, "linux"));
writeFileSync(join(root, "linux/tool"), SCRIPT);
const archive = execFileSync("tar", ["-czf", "-", "linux/tool"], { cwd: root });
const hash = (bytes, algorithm = "sha256") => createHash(algorithm).update(bytes).digest("hex");
const FILES = {
  "/tool.tar.gz": archive,
  "/SUMS": `${hash("other")}  other.tar.gz\n${hash(archive)}  tool.tar.gz\n`,
  "/WRONG": `${hash("tampered")}  tool.tar.gz\n`,
  "/tool": SCRIPT,
  "/tool.sha512": hash(SCRIPT, "sha512"),
};

let requests, tools, path;
const server = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(FILES[request.url] ? 200 : 404).end(FILES[request.url]);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const base = `http://127.0.0.1:${server.address().port}`;
const log = vi.spyOn(console, "log").mockImplementation(() => {});

beforeEach(() => {
  requests = [];
  tools = mkdtempSync(join(root, "tools-"));
  path = mkdtempSync(join(root, "path-"));
});
afterAll(() => {
  server.close();
  rmSync(root, { recursive: true });
});

function provide(file = "/tool.tar.gz", checksums = "/SUMS") {
  const member = file.endsWith(".gz") ? "linux/tool" : undefined;
  const release = { url: base + file, checksums: base + checksums, member };
  return providePrograms([{ name: "tool", conda: "tool", release }], tools, path);
}
const outputOn = (PATH) => execFileSync("tool", { env: { PATH }, encoding: "utf8" }).trim();
const putOnPath = (name, script) => writeFileSync(join(path, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

it("uses a program that is on PATH", async () => {
  putOnPath("tool", "echo local");
  expect(outputOn(await provide())).toBe("local");
  expect(requests).toEqual([]);
});

it("downloads a release once, and says so", async () => {
  expect(outputOn(await provide())).toBe("released");
  await provide();
  expect(requests).toEqual(["/SUMS", "/tool.tar.gz"]);
  expect(log).toHaveBeenCalledWith(expect.stringContaining(`Downloading tool from ${base}`));
});

it("takes a bare program with a bare hash", async () => {
  expect(outputOn(await provide("/tool", "/tool.sha512"))).toBe("released");
});

it("prefers conda-forge to a download", async () => {
  putOnPath(
    "micromamba",
    `mkdir -p "$5/bin"; printf '#!/bin/sh\\necho %s\\n' "$8" > "$5/bin/tool"; chmod +x "$5/bin/tool"`,
  );
  expect(outputOn(await provide())).toBe("conda-forge");
  expect(requests).toEqual([]);
});

it("falls back to the release when conda-forge fails", async () => {
  putOnPath("micromamba", "exit 1");
  expect(outputOn(await provide())).toBe("released");
});

it.each([
  ["/tool.tar.gz", "/WRONG", /has the checksum \w+, not/],
  ["/tool", "/SUMS", /lists no checksum for tool/],
  ["/tool.tar.gz", "/missing", /HTTP 404/],
])("installs nothing from %s with %s", async (file, checksums, cause) => {
  await expect(provide(file, checksums)).rejects.toThrow(cause);
  expect(existsSync(join(tools, "bin/tool"))).toBe(false);
});
