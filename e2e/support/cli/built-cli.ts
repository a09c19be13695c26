import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { packageFile } from "@/server/base/package-file";

/** Bundles the CLI for the tests of one file, and gives a way to run it with no kubeconfig. */
export function builtCli() {
  const dist = mkdtempSync(join(tmpdir(), "wavegate-dist-"));
  const bin = join(dist, "wavegate.mjs");
  const env = {
    ...process.env,
    KUBECONFIG: join(dist, "none"),
    KUBERNETES_SERVICE_HOST: "",
    WAVEGATE_CACHE_DIR: join(dist, "cache"),
    FORCE_COLOR: "0",
  };
  beforeAll(() => {
    execFileSync(process.execPath, [packageFile("scripts/build.mjs"), "--cli-only"], {
      env: { ...env, WAVEGATE_DIST: dist },
      stdio: "pipe",
    });
  });
  afterAll(() => rmSync(dist, { recursive: true, force: true }));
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
