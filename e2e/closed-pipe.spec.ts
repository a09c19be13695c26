import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { CLI } from "./support/browser/wavegate";

const PATIENCE_MS = 60_000;

for (const command of ["demo", "serve . --offline"])
  for (const reader of ["head -1", "true"])
    test(`wavegate ${command} | ${reader} ends quietly`, async () => {
      const home = mkdtempSync(join(tmpdir(), "wavegate-pipe-"));
      const shell = spawn(
        "bash",
        ["-o", "pipefail", "-c", `"$0" "$1" ${command} --port 0 | ${reader}`, process.execPath, CLI],
        {
          cwd: home,
          env: { ...process.env, KUBECONFIG: join(home, "none"), WAVEGATE_CACHE_DIR: home, WAVEGATE_STATE_DIR: home },
          stdio: ["ignore", "ignore", "pipe"],
          detached: true,
        },
      );
      const timer = setTimeout(() => process.kill(-Number(shell.pid), "SIGKILL"), PATIENCE_MS);
      const [complaints, [status]] = await Promise.all([text(shell.stderr), once(shell, "exit")]);
      clearTimeout(timer);
      rmSync(home, { recursive: true, force: true });
      expect({ status, complaints }).toEqual({ status: 0, complaints: "" });
    });
