/** The list of units, search, stable addresses and links, on estates with the shape of real ones. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEMO_REPOSITORY_URL } from "@/server/features/demo/objects/application";
import { createRepository } from "./support/browser/repository";
import { expect, expectAccessible, inspector, test } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";
import { gitRepository, kustomization, release } from "./support/builders/flux";
import { incident, LARGE_INCIDENT } from "./support/builders/incident";
import { object } from "./support/builders/manifests";

const APPS = [
  ...["lan", "vpn"].map((place) => `prometheus-blackbox-exporter-${place}`),
  ...Array.from({ length: 68 }, (_, index) => `${["media", "photos", "notes", "feeds"][index % 4]}-${index}`),
];
const EVERYONE = { "x-forwarded-user": "pat", "x-forwarded-groups": "platform" };
const TENANT = { "x-forwarded-user": "sam", "x-forwarded-groups": "basket" };
const PHONE = { width: 390, height: 844 };

let repository, home, cluster;

/** Each app is a Kustomization that applies a HelmRelease of its name, and needs an API from an unread chart. */
function writeHomeLab() {
  const source = gitRepository("flux-system", { url: DEMO_REPOSITORY_URL, ref: { branch: "main" } });
  const charts = object("source.toolkit.fluxcd.io/v1", "HelmRepository", "default/charts", {
    spec: { url: "https://charts.example.com" },
  });
  const chart = { spec: { chart: "app-template", sourceRef: { kind: "HelmRepository", name: "charts" } } };
  repository.save("cluster/sync.yaml", [source, kustomization("flux-system", { path: "./cluster" })]);
  repository.save("cluster/apps.yaml", [kustomization("apps")]);
  repository.save("apps/all.yaml", [charts, ...APPS.map((name) => kustomization(`default/${name}`, unitSpec(name)))]);
  for (const name of APPS)
    repository.save(`charts/${name}/app.yaml`, [
      release(`default/${name}`, { chart }),
      object("backup.example.com/v1", "SnapshotPolicy", `default/${name}`),
    ]);
  repository.commit("Add the apps");
}

const unitSpec = (name) => ({
  path: `./charts/${name}`,
  sourceRef: { kind: "GitRepository", name: "flux-system", namespace: "flux-system" },
});

test.beforeAll(async () => {
  repository = createRepository();
  writeHomeLab();
  const [dump, access] = ["incident.json", "access.yaml"].map((name) => join(repository.folder, ".git", name));
  const settings = object("v1", "ConfigMap", "argocd/argocd-cm", { data: { url: "https://argo.example.com/cd/" } });
  writeFileSync(dump, JSON.stringify({ kind: "List", items: [settings, ...incident(LARGE_INCIDENT, Date.now())] }));
  writeFileSync(
    access,
    "version: 1\ngroups: { platform: all, basket: { namespaces: [basket-us-east] }, new: { projects: [new] } }",
  );
  [home, cluster] = await Promise.all([
    startWavegate(["serve", repository.folder, "--offline"]),
    startWavegate(["serve", "--offline", "--snapshot", dump, "--trusted-proxy", "127.0.0.1", "--access", access]),
  ]);
});

test.afterAll(async () => {
  await Promise.all([home?.stop(), cluster?.stop()]);
  repository?.remove();
});

test.use({ viewport: { width: 1280, height: 800 }, extraHTTPHeaders: EVERYONE });

const heading = (page) => page.getByRole("heading", { level: 1 });
const results = (page, group) => page.getByRole("dialog").getByRole("group", { name: group }).getByRole("option");

async function search(page, text) {
  if (!(await page.getByRole("dialog").isVisible())) await page.getByRole("banner").getByLabel("Search").click();
  await page.getByRole("dialog").getByRole("combobox").fill(text);
}

/** The words that stand on more than one line. */
const brokenWords = (element) =>
  element.evaluate((root) => {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const broken = [];
    while (texts.nextNode())
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        if (range.getClientRects().length > 1) broken.push(word);
      }
    return broken;
  });

test("the list is a tree with each app once and whole, and the inspector tells each story once", async ({ page }) => {
  await page.goto(`${home.url}/units/flux-system/apps`);
  const list = page.getByRole("navigation", { name: /^Units/ });
  await expect(list.getByRole("link")).toHaveCount(APPS.length + 2);
  await expect(list.locator("[aria-level='3']")).toHaveCount(APPS.length);
  const cut = (nav) => [...nav.querySelectorAll("a *")].filter((part) => part.scrollWidth > part.clientWidth + 1);
  expect(await list.evaluate(cut)).toEqual([]);
  await list.getByRole("button", { name: "70 in apps" }).click();
  await expect(list.getByRole("link")).toHaveCount(2);

  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.getByRole("button", { name: "Details" }).click();
  const findings = inspector(page).getByRole("button", { name: /backup\.example\.com/ });
  await expect(findings).toHaveCount(1);
  await inspector(page)
    .getByRole("button", { name: /^69 more findings/ })
    .click();
  await expect(findings.nth(20)).toBeAttached();
  await expect(inspector(page).getByRole("link", { name: /cluster\/ ?apps\.yaml/ })).toHaveAttribute(
    "href",
    /^https:.*\/blob\/[0-9a-f]{40}\/cluster\/apps\.yaml#L\d+$/,
  );

  await list.getByRole("searchbox").fill("vpn");
  await list.getByRole("link", { name: /exporter-vpn/ }).click();
  await expect(list.getByRole("link", { name: /HelmRelease/ })).toHaveAttribute("aria-current");
  await expectAccessible(page);
  await list.getByRole("link", { name: /Kustomization/ }).click();
  await expect(page).toHaveURL(/unit=Kustomization\/default\/prometheus-blackbox-exporter-vpn/);

  await page.goto(`${home.url}/findings?severity=unread`);
  const unread = page.getByRole("region", { name: "Could not be read" });
  await expect(unread.getByRole("listitem")).toHaveText([/--chart app-template=PATH\s*70 units/]);
});

test("search finds Pods, causes and findings, and tells pending, failed and empty apart", async ({ page }) => {
  await page.goto(`${cluster.url}/findings`);
  const status = page.getByRole("dialog").getByRole("status");
  const request = new Promise((resolve) => void page.route("**/api/v1/search*", resolve, { times: 1 }));
  await search(page, "no-such-thing");
  await expect(status).toContainText("Searching");
  await (await request).abort();
  await expect(status).toContainText("could not be searched");
  await expect(status).toContainText("Nothing matches “no-such-thing”");

  await search(page, "authentication required");
  await expect(results(page, "Resources")).toHaveText([/flux-system\s*GitRepository.*authentication required/]);
  await expectAccessible(page);
  await results(page, "Findings").click();
  await expect(page.getByRole("button", { expanded: true })).toBeInViewport();

  await search(page, "ImagePullBackOff");
  await results(page, "Resources").filter({ hasText: "Show 6 more" }).click();
  await expect(results(page, "Resources")).toHaveCount(LARGE_INCIDENT.pull);

  await search(page, "Pod basket-us-east-5d9f7-q2w8x");
  await expect(results(page, "Resources")).toHaveAttribute("data-highlighted");
  await page.keyboard.press("Enter");
  await expect(inspector(page)).toContainText(/basket-us-east-5d9f7-q2w8x\s*Root cause/);
  await expect(page.getByRole("link", { name: "Open in Argo CD" })).toHaveAttribute(
    "href",
    "https://argo.example.com/cd/applications/argocd/basket-us-east",
  );

  const command = inspector(page).locator("code", { hasText: "kubectl" });
  for (const width of [1280, PHONE.width, 320]) {
    await page.setViewportSize({ ...PHONE, width });
    expect(await brokenWords(command)).toEqual([]);
  }
});

test("a stable address opens a unit, and a tenant cannot tell a hidden one from none", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await page.goto(`${home.url}/units/helmrelease/default/media-0`);
  await expect(page).toHaveURL(/waves\?unit=HelmRelease\/default\/media-0$/);
  await page.goto(`${home.url}/units/default/media-0`);
  await expect(page).toHaveURL(/waves\?unit=Kustomization\/default\/media-0$/);
  await page.goto(`${cluster.url}/units/Application/other/basket-us-east`);
  await expect(heading(page)).toHaveText("Wavegate knows no Application other/basket-us-east");
  await expectAccessible(page);

  await page.setExtraHTTPHeaders(TENANT);
  await page.getByRole("link", { name: /argocd\/basket-us-east/ }).click();
  await expect(heading(page)).toHaveText("basket-us-east");
  const texts = [];
  for (const name of ["search-us-east", "nothing-at-all"])
    for (const path of [`/units/Application/argocd/${name}`, `/waves?unit=Application/argocd/${name}`]) {
      await page.goto(cluster.url + path);
      await expect(heading(page)).toHaveText(`There is no Application argocd/${name} that you may see`);
      texts.push((await page.getByRole("main").innerText()).replace(name, ""));
    }
  expect(texts.slice(0, 2)).toEqual(texts.slice(2));
  await search(page, "ImagePullBackOff");
  await expect(results(page, "Resources")).toHaveText([/^basket-us-east-/]);

  await page.setExtraHTTPHeaders({ ...TENANT, "x-forwarded-groups": "new" });
  await page.goto(cluster.url);
  await expect(heading(page)).toHaveText("No unit is in your projects or namespaces");
  await expect(page.getByRole("main")).not.toContainText("--context");
  await expectAccessible(page);
});
