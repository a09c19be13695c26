import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, it, vi } from "vitest";
import { troubleOf } from "@/e2e/support/render/hostile";
import {
  chart,
  fakePrograms,
  repository,
  scratchFolder,
  testRenderer,
  writeFiles,
} from "@/e2e/support/render/repository";
import { application } from "@/e2e/support/builders/argocd";
import { RenderCache } from "../renderers/tools/render-cache";

const isRunning = (id) => {
  try {
    return process.kill(id, 0) && !/\) Z /.test(existsSync("/proc") ? readFileSync(`/proc/${id}/stat`, "utf8") : "");
  } catch {
    return false;
  }
};

it("a hung renderer is ended with its helpers, and not called again until its input changes", async () => {
  const log = join(writeFiles(scratchFolder(), { log: "" }), "log");
  const helpers = () => readFileSync(log, "utf8").split("\n").filter(Boolean).map(Number);
  fakePrograms({ helm: `sleep 600 & echo $! >> ${log}; wait` });
  const folder = repository({ "app.yaml": application("app", "c"), ...chart("c", "c") });
  const renderer = testRenderer();
  const render = async () => troubleOf((await renderer({ folder, roots: [{ path: "app.yaml" }] }))[0].units[0]);
  const renderUntilLimit = async (calls) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const rendered = render();
    while (helpers().length < calls) await new Promise((resolve) => setImmediate(resolve));
    vi.advanceTimersByTime(90_000);
    vi.useRealTimers();
    return rendered;
  };

  expect(await renderUntilLimit(1)).toBe("helm did not finish within 90 s.");
  expect([await render(), helpers().length]).toEqual(["helm did not finish within 90 s.", 1]);
  writeFiles(folder, { "c/values.yaml": "a: 1" });
  await renderUntilLimit(2);
  await vi.waitFor(() => expect(helpers().filter(isRunning)).toEqual([]), 20_000);
});

it("a renderer that writes without end is stopped", async () => {
  fakePrograms({ helm: "yes" });
  const folder = repository({ "app.yaml": application("app", "c"), ...chart("c", "c") });
  const [{ units }] = await testRenderer()({ folder, roots: [{ path: "app.yaml" }] });
  expect(troubleOf(units[0])).toBe("helm wrote over 64 MiB.");
});

it("a kill during a cache write leaves the earlier entry, and nothing that stays", async () => {
  const [folder, writer] = [scratchFolder(), join(scratchFolder(), "writer.cjs")];
  const cache = new RenderCache(folder);
  cache.write("input", "earlier");
  const contents = `
    const fs = require("node:fs");
    const { writeFileSync } = fs;
    fs.writeFileSync = (path, bytes, options) => {
      writeFileSync(path, bytes.subarray(0, bytes.length / 2), options);
      process.kill(process.pid, "SIGKILL");
    };
    new (require("../renderers/tools/render-cache").RenderCache)(process.argv[2]).write("input", "later");`;
  buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: "node", outfile: writer });
  expect(await once(spawn(process.execPath, [writer, folder]), "exit")).toEqual([null, "SIGKILL"]);

  const entries = () => readdirSync(join(folder, "rendered-v1")).map((name) => join(folder, "rendered-v1", name));
  expect([cache.read("input"), entries().length]).toEqual(["earlier", 2]);
  for (const entry of entries()) utimesSync(entry, 0, 0);
  await cache.prune();
  expect([cache.read("input"), entries().length]).toEqual(["earlier", 1]);
});
