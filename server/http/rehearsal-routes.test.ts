import { expect, it, onTestFinished, vi } from "vitest";
import { APP_OF_APPS } from "@/e2e/support/builders/repositories";
import { repository } from "@/e2e/support/cli/repository";
import { startEngine } from "@/server/engine/engine";
import { apiClient } from "@/e2e/support/http/api";
import { scratchFolder } from "@/e2e/support/render/repository";

it("serves a rehearsal and its moments, and leaves the live view as it was", async () => {
  const engine = await startEngine({
    repo: repository(APP_OF_APPS).folder,
    offline: true,
    cacheDir: scratchFolder(),
  });
  onTestFinished(() => engine.close());
  await vi.waitUntil(() => engine.isReady(), 60_000);
  const api = apiClient({ engine });
  const { findings } = await api.json("findings");
  const finding = findings[0].id;

  expect(await api.json("rehearsal")).toMatchObject({ simulation: true, converged: true, operators: ["cert-manager"] });
  const { race, converged } = await api.json("rehearsal", { finding });
  expect({ unit: race.unit, converged }).toEqual({ unit: "Application/argocd/issuers", converged: false });
  const phaseAt = async (moment) =>
    (await api.json("rehearsal/unit", { finding, id: race.unit, ...moment })).view.unit.sync.phase;
  expect([await phaseAt({ elapsed: "0" }), await phaseAt({ elapsed: "20000" }), await phaseAt({})]).toEqual([
    "never",
    "retrying",
    "failed",
  ]);
  expect((await api.json("findings")).findings).toEqual(findings);

  const statusOf = async (path, parameters) => (await api.get(`/api/v1/${path}`, parameters)).status;
  for (const parameters of [{ slow: "nobody=1m" }, { slow: "cert-manager=soon" }, { finding: "none" }])
    expect(await statusOf("rehearsal", parameters)).toBe(400);
  expect(await statusOf("rehearsal/unit", { id: race.unit, elapsed: "-1" })).toBe(400);
  expect(await statusOf("rehearsal/unit", { id: "none" })).toBe(404);
});
