import { expect, it, onTestFinished, vi } from "vitest";
import { BLOCKED } from "@/e2e/support/builders/repositories";
import { repository } from "@/e2e/support/cli/repository";
import { startEngine } from "@/server/engine/engine";
import { apiClient } from "@/e2e/support/http/api";
import { scratchFolder } from "@/e2e/support/render/repository";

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
