import { expect, it, onTestFinished, vi } from "vitest";
import { BLOCKED } from "@/server/cli/testing/manifests";
import { repository } from "@/server/cli/testing/repository";
import { startEngine } from "@/server/engine/engine";
import { apiClient } from "@/server/http/testing/api";
import { scratchFolder } from "@/server/render/testing/repository";

it("serves the patch for one finding, and leaves the live view as it was", async () => {
  const repo = repository(BLOCKED);
  const engine = await startEngine({ repo: repo.folder, offline: true, cacheDir: scratchFolder() });
  onTestFinished(() => engine.close());
  await vi.waitUntil(() => engine.isReady(), 60_000);
  const api = apiClient({ engine });
  const { findings } = await api.json("findings");

  const fix = await api.json("fix", { finding: findings[0].id });
  expect(fix).toMatchObject({ finding: findings[0].id, status: "checked" });
  expect((await api.json("findings")).findings).toEqual(findings);
  expect((await api.get("/api/v1/fix", { finding: "none" })).status).toBe(404);
  repo.git(["apply"], fix.patch);
  expect(repo.read("tls/issuer.yaml")).toContain("SkipDryRunOnMissingResource=true");
});
