import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, inject } from "vitest";
import { packageFile } from "@/server/base/package-file";

function buildOnce(dist) {
  if (existsSync(dist)) return;
  const own = mkdtempSync(`${dist}-`);
  execFileSync(process.execPath, [packageFile("scripts/build.mjs"), "--cli-only"], {
    env: { ...process.env, WAVEGATE_DIST: own },
    stdio: "pipe",
  });
  try {
    renameSync(own, dist);
  } catch (error) {
    // Another file's tests built it meanwhile.
    if (!existsSync(dist)) throw error;
  }
}

/** Gives a way to run the bundled CLI with no kubeconfig, and with a cache for the tests of one file. */
export function builtCli() {
  const dist = join(inject("buildFolder"), "dist");
  const scratch = mkdtempSync(join(tmpdir(), "wavegate-cli-"));
  const bin = join(dist, "wavegate.mjs");
  const env = {
    ...process.env,
    KUBECONFIG: join(scratch, "none"),
    KUBERNETES_SERVICE_HOST: "",
    WAVEGATE_CACHE_DIR: join(scratch, "cache"),
    FORCE_COLOR: "0",
  };
  beforeAll(() => buildOnce(dist));
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));
  const wavegate = (cwd, ...args) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args, "--offline"], {
      cwd,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { status, stdout, stderr };
  };
  return { bin, env, wavegate };
}
