import { deployment, object } from "./support/cluster/objects";
import { createRepository } from "./support/browser/repository";
import { kustomization } from "@/e2e/support/builders/flux";
import { runGit } from "./support/git/repository";
import { inWave } from "@/e2e/support/builders/manifests";
import { application, argoSettings } from "@/e2e/support/builders/argocd";
import { answer, card, expect, expectAccessible, inspector, test, wavesOf } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";

const podSpec = { volumes: [{ name: "settings", configMap: { name: "settings" } }] };
const web = deployment({ name: "web", namespace: "shop", at: 0, podSpec });
const configMap = (name) => object("v1", "ConfigMap", { name, namespace: "shop", at: 0 });
const MARKUP = `<img src=x onerror=alert(1)>"'`;

const plan = (page) => page.getByRole("region", { name: "What the merge does" });

let repository, server;

test.beforeAll(async () => {
  repository = createRepository();
  repository.save(
    "apps/apps.yaml",
    ["shop", "notes", "odd"].map((name) => application(name, name)),
  );
  repository.save("notes/notes.yaml", [configMap("first")]);
  const secret = object("v1", "Secret", { name: "login", at: 0 }, { stringData: { password: "planted-value" } });
  repository.save(`odd/<b>odd.yaml`, [configMap(MARKUP), secret]);
  repository.save("shop/shop.yaml", [inWave(0, configMap("settings")), inWave(1, web)]);
  repository.commit("Add the shop");
  repository.save("shop/shop.yaml", [inWave(2, configMap("settings")), inWave(1, web), configMap("extra")]);
  repository.commit("Move the settings");
  server = await startWavegate(["serve", repository.folder, "--offline"]);
});

test.afterAll(async () => {
  await server?.stop();
  repository.remove();
});

test("a reviewer compares two revisions, and sees what moved and what that breaks", async ({ page }) => {
  await page.goto(`${server.url}/review`);
  await page.getByLabel("Base revision").fill("HEAD~1");
  await page.getByLabel("Head revision").fill("main");
  await page.getByRole("button", { name: "Compare" }).click();

  await expect(answer(page)).toContainText("Safe for a running cluster, but it breaks a rebuild.");
  await expect(plan(page)).toContainText(/Wave 0\s*ConfigMap extra\s*created.*Wave 2\s*ConfigMap settings\s*updated/);
  await expect(page.getByRole("region", { name: "New findings" })).toContainText("deadlock");
  await expect(card(page, /^ConfigMap settings: moved from Wave 0/)).toBeVisible();
  await expect(card(page, "ConfigMap extra: created")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Before", exact: true }).click();
  await expect(page.getByRole("row", { name: /^Wave 0/ })).toContainText("ConfigMap settings");

  await page.getByLabel("Base revision").fill("no-such-branch");
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("no-such-branch");
});

test("a finding offers a checked patch, and withdraws it once a file changes", async ({ page }) => {
  await page.goto(`${server.url}/findings?rule=deadlock`);
  await page.getByRole("button", { name: /deadlock/ }).click();
  await page.getByRole("button", { name: "Find a checked patch" }).click();
  await expect(page.getByRole("main")).toContainText("Checked: removes this finding");
  await expect(page.locator("pre")).toContainText(/\+.*sync-wave/);

  repository.save("README.md", "The shop.\n");
  await expect(page.getByRole("main")).toContainText("The patch is withdrawn");
  await expect(page.locator("pre")).toHaveCount(0);
  await page.getByRole("button", { name: "Find a checked patch" }).click();
  await expect(page.locator("pre")).toContainText(/\+.*sync-wave/);
});

test("the graph follows the folder as files are saved, also through a mistake", async ({ page }) => {
  await page.goto(wavesOf(server, "notes"));
  await expect(card(page, /^ConfigMap first/)).toBeVisible();
  const fetches = [];
  page.on("request", (request) => request.url().includes("/api/v1/unit?") && fetches.push(request.url()));
  repository.save("notes/more.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: [unclosed\n");
  await expect(page.getByRole("main")).toContainText("notes/more.yaml");
  await expect(answer(page)).toHaveAttribute("data-tone", "bad");
  repository.save("notes/more.yaml", [inWave(3, configMap("second"))]);
  await expect(card(page, /^ConfigMap second/)).toBeVisible();
  await expect(page.getByText("Wave 3", { exact: true })).toBeVisible();
  // The first save can come before the stream is open, and then costs one fetch. The rest is pushed.
  expect(fetches.length).toBeLessThanOrEqual(1);
});

test("a unit that cannot be read is counted, with its cure", async ({ page }) => {
  const blog = application("blog", "blog");
  blog.spec.source = { repoURL: "https://charts.example.com", chart: "blog", targetRevision: "1.0.0" };
  repository.save("apps/blog.yaml", [blog]);
  await page.goto(server.url);
  const coverage = page.getByRole("region", { name: "Coverage" });
  await expect(coverage).toContainText("4 units: 3 read, 0 judged from the catalog, 1 not read");
  await coverage.getByText("Run without --offline").click();
  await expect(coverage.getByText("--chart blog=PATH")).toBeVisible();
  await expectAccessible(page);
});

test("markup in a name stays text, and a Secret's value stays hidden", async ({ page }) => {
  await page.goto(wavesOf(server, "odd"));
  await card(page, /^ConfigMap <img/).click();
  await expect(inspector(page).getByRole("heading", { level: 2 })).toHaveText(MARKUP);
  await expect(inspector(page).getByRole("link", { name: "odd/<b>odd.yaml:1" })).toHaveAttribute(
    "href",
    /^https:\/\/git\.example\.com\/.*\/odd\/%3Cb%3Eodd\.yaml#L1$/,
  );
  await expect(page.getByRole("main").locator("img, b")).toHaveCount(0);

  await card(page, /^Secret login/).click();
  await page.getByRole("button", { name: "YAML" }).click();
  await expect(page.getByRole("dialog")).toContainText("password");
  expect(await page.content()).not.toContain("planted-value");
});

test("a check that never loads is listed with the form that works", async ({ page }) => {
  const check = { "resource.customizations.health.*.example.com_*": 'return { status = "Healthy" }' };
  repository.save("notes/argocd-cm.yaml", [argoSettings(check)]);
  await page.goto(`${server.url}/health-checks`);
  const faults = page.getByRole("region", { name: "Checks that never load" });
  await expect(faults).toContainText("notes/argocd-cm.yaml");
  await expect(faults.locator("pre")).toContainText(/resource\.customizations: \|\s+"\*\.example\.com\/\*":/);
  await expectAccessible(page);
});

test("a review follows a branch, from a changed wait to the loss of a claim", async ({ page }) => {
  const flux = createRepository();
  const units = (...defined) => flux.save("clusters/prod/units.yaml", defined);
  const wiki = (name, spec = {}) => kustomization(name, { path: "./wiki", prune: true, ...spec });
  flux.save("clusters/prod/root.yaml", [kustomization("flux-system", { path: "./clusters/prod", prune: true })]);
  flux.save("wiki/claim.yaml", [object("v1", "PersistentVolumeClaim", { name: "pages", namespace: "wiki", at: 0 })]);
  units(wiki("wiki"));
  flux.commit("Add the wiki");
  runGit(flux.folder, ["tag", "start"]);
  units(wiki("wiki", { wait: true }));
  flux.commit("Wait for the wiki");
  runGit(flux.folder, ["branch", "proposal"]);
  units(wiki("docs"));
  flux.commit("Rename the wiki");
  const served = await startWavegate(["serve", flux.folder, "--offline"]);
  try {
    await page.goto(`${served.url}/review?base=start&head=proposal`);
    await expect(answer(page)).toContainText("Safe to merge.");
    await expect(plan(page)).toContainText("wait: false → true");

    runGit(flux.folder, ["branch", "--force", "proposal", "main"]);
    await expect(answer(page)).toContainText("Not safe to merge: 1 error.");
    await expect(page.getByRole("region", { name: "Findings about the merge" })).toContainText("data-loss");
    await expect(plan(page).getByRole("listitem", { name: "Kustomization flux-system/flux-system" })).toContainText(
      /First .*Kustomization docs\s*created.*Then Prune\s*Kustomization wiki\s*pruned/,
    );
    await expect(card(page, /^PersistentVolumeClaim pages: data/)).toBeVisible();
    await page.setViewportSize({ width: 390, height: 844 });
    await expectAccessible(page);
  } finally {
    await served.stop();
    flux.remove();
  }
});
