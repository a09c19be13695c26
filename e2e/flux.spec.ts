import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { loopClock } from "@/server/features/demo/clock";
import { FLUX_CUES, FLUX_DEMO_REPOSITORY_URL, fluxStory } from "@/server/features/demo/flux-story";
import { startControlPlane } from "./support/cluster/control-plane";
import { createRepository } from "./support/browser/repository";
import { answer, card, expect, expectAccessible, graph, inspector, test } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";

const [starts, firstRefusal, , , retried] = FLUX_CUES;

/** The demo's story lies just behind us, so that none of its times is in the future or overdue. */
const zeroAt = Date.now() - retried * 1000;
const stateAt = (second: number) => fluxStory(loopClock(FLUX_CUES, zeroAt, zeroAt + second * 1000), zeroAt - 3600_000);

let plane, repository, server;

test.beforeAll(async () => {
  plane = await startControlPlane();
  await plane.apply(stateAt(starts));
  repository = createRepository();
  cpSync("examples/flux-demo", repository.folder, { recursive: true });
  repository.commit("Add the fleet");
  const git = [repository.folder, "--repo", `${FLUX_DEMO_REPOSITORY_URL}=${repository.folder}`, "--offline"];
  server = await startWavegate(["serve", ...git, "--kubeconfig", plane.kubeconfig]);
});

test.afterAll(async () => {
  await server?.stop();
  await plane?.stop();
  repository?.remove();
});

test("a ServiceMonitor that goes ahead of kube-prometheus-stack lights up, clears, and is fixed by wait", async ({
  page,
}) => {
  await page.goto(`${server.url}/waves?unit=Kustomization/flux-system/flux-system`);
  await expect(card(page, /^Kustomization traefik-monitors/)).toBeVisible();
  const ranAhead = graph(page).locator("[data-ran-ahead]");
  await expect(ranAhead).toHaveCount(0);

  const monitor = stateAt(retried).filter(({ kind }) => kind === "ServiceMonitor");
  await expect(plane.apply(monitor)).rejects.toThrow('no matches for kind "ServiceMonitor"');
  await plane.apply(stateAt(firstRefusal));
  await expect(answer(page)).toContainText(/traefik-monitors went ahead.*Kustomization observability is not ready/);
  await expect(ranAhead).toContainText("Step 2");
  await expect(graph(page).locator("[data-cause]")).toHaveAccessibleName(/^Kustomization observability: believed/);
  await expect(inspector(page)).toContainText(/HelmRelease\s*kube-prometheus-stack.*503 Service Unavailable/);
  await expect(inspector(page)).toContainText("Set wait: true on Kustomization observability.");
  await expect(page.getByRole("main")).not.toContainText(/Argo|sync-wave/);
  await expectAccessible(page);

  await plane.apply(stateAt(retried));
  await expect(ranAhead).toHaveCount(0);
  await expect(answer(page)).toHaveAttribute("data-tone", "ok");

  await page.goto(`${server.url}/findings`);
  const leak = page.getByText(/can start before/);
  await expect(leak.first()).toBeVisible();
  appendFileSync(join(repository.folder, "clusters/staging/observability.yaml"), "  wait: true\n");
  await expect(leak).toHaveCount(0);

  expect(new Set(plane.audit().map(({ verb }) => verb))).toEqual(new Set(["get", "list", "watch"]));
});
