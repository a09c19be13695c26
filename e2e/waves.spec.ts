import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRepository } from "./support/browser/repository";
import { answer, card, expect, expectAccessible, graph, inspector, test, wavesOf } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";
import { incident, LARGE_INCIDENT } from "./support/builders/incident";
import { argoStack, fluxHome, STACK_NAMES } from "./support/builders/large-repositories";
import { runGit, writeFiles } from "./support/git/repository";

const LAPTOP = { width: 1280, height: 800 };
const DESKTOP = { width: 1920, height: 1080 };
const repositories = [createRepository(), createRepository(), createRepository()];
let home, stack, troubled;

test.use({ viewport: LAPTOP });

test.beforeAll(async () => {
  const serve = (index, files, subject = (folder) => [folder]) => {
    writeFiles(repositories[index].folder, files);
    repositories[index].commit("Add the estate");
    return startWavegate(["serve", ...subject(repositories[index].folder), "--offline"]);
  };
  const dump = { "cluster.yaml": incident(LARGE_INCIDENT, Date.now()) };
  [home, stack, troubled] = await Promise.all([
    serve(0, fluxHome()),
    serve(1, argoStack()),
    serve(2, dump, (folder) => ["--snapshot", join(folder, "cluster.yaml")]),
  ]);
});

test.afterAll(async () => {
  await Promise.all([home, stack, troubled].map((server) => server?.stop()));
  for (const repository of repositories) repository.remove();
});

const apps = () => `${home.url}/waves?unit=Kustomization/flux-system/apps`;
const cards = (page) => graph(page).locator("[data-card][aria-pressed]");
const folds = (page) => graph(page).locator("[data-card][aria-expanded]");
const waves = (page) => graph(page).locator("[data-wave]");
const links = (page, kind) => graph(page).locator(`[data-link="${kind}"]`);

async function expectEveryWaveInView(page, count) {
  await expect(waves(page)).toHaveCount(count);
  await expect.poll(() => graph(page).evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
  for (const wave of await waves(page).all()) await expect(wave).toBeInViewport({ ratio: 0.9 });
}

test("the graph gets most of the screen, shows every wave, opens its folds and says more when zoomed", async ({
  page,
}) => {
  await page.goto(wavesOf(stack, "root"));
  for (const screen of [DESKTOP, LAPTOP]) {
    await page.setViewportSize(screen);
    await expectEveryWaveInView(page, 7);
    const { width, height } = await graph(page).boundingBox();
    expect((width * height) / (screen.width * screen.height)).toBeGreaterThan(0.5);
  }
  await expect(page.getByRole("list", { name: "Key" })).toContainText("“production-” is left off the names");
  await expectAccessible(page);

  await folds(page).click();
  await expect(cards(page)).toHaveCount(56);
  await page.reload();
  await expect(cards(page)).toHaveCount(56);
  await page.getByRole("button", { name: "Fold again" }).click();
  await expect(folds(page)).toHaveCount(1);

  const operator = card(page, /^Application production-widget-operator:/);
  await expect(operator).toHaveText("widget-operator");
  await page.getByRole("button", { name: "Zoom in" }).click({ clickCount: 2 });
  await expect(operator).toContainText(/Application · operator.*health not checked/);

  await page.goto(`${wavesOf(stack, STACK_NAMES[3])}&view=table`);
  const row = page.getByRole("row", { name: /^Deployment/ });
  await row.getByRole("button", { name: "Show 2 more" }).click();
  await expect(row.getByText(/-resource-controller-\d$/)).toHaveCount(5);
});

test("the SVG holds every name in full, a key and the revision", async ({ page }) => {
  await page.goto(wavesOf(stack, "root"));
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export as SVG" }).click();
  await page.goto("about:blank");
  await page.setContent(readFileSync(await (await download).path(), "utf8"));
  const texts = await page.locator("text").allTextContents();
  const revision = runGit(repositories[1].folder, ["rev-parse", "--short=7", "HEAD"]).trim();
  expect(texts).toEqual(
    expect.arrayContaining([
      ...STACK_NAMES,
      "the next wave can start too soon",
      expect.stringContaining(`at ${revision}`),
    ]),
  );
  const overflowing = (all) =>
    all
      .filter((group) => group.getBBox().width > group.querySelector("rect").getBBox().width + 1)
      .map((group) => group.textContent);
  expect(await page.locator("g:has(> rect:first-child + text)").evaluateAll(overflowing)).toEqual([]);
});

test("every dependsOn is drawn with whether it waits, and a card or a finding shows its chain", async ({ page }) => {
  await page.goto(apps());
  await expectEveryWaveInView(page, 3);
  await expect(links(page, "waits")).toHaveCount(17);
  await expect(links(page, "does-not-wait")).toHaveCount(2);
  await expect(card(page, "Kustomization widgets: waits until healthy")).toBeVisible();
  await expect(card(page, "Kustomization storage: does not wait for health")).toBeVisible();
  await expect(page.getByRole("list", { name: "Key" })).toContainText("dependsOn, but does not really wait");

  await card(page, /^Kustomization storage-drivers/).click();
  await expect(cards(page)).toHaveText([/^Kustomizationstorage\D/, /storage-drivers/, /database/]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Show all" }).click();
  await expect(links(page, "waits")).toHaveCount(17);

  await page.goto(`${home.url}/waves?unit=Kustomization/flux-system/widgets`);
  await card(page, /^Deployment widget-operator/).click();
  await expect(card(page, /^Kustomization database/)).toBeVisible();
  await card(page, /^Kustomization widget-defaults/).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("widget-defaults");

  const { findings } = await (await fetch(`${stack.url}/api/v1/findings`)).json();
  const { id } = findings.find(({ rule }) => rule === "leaky-gate");
  await page.goto(`${wavesOf(stack, "root")}&finding=${encodeURIComponent(id)}`);
  await expect(page.getByRole("status").filter({ hasText: "Chain of the finding" })).toBeVisible();
  await expect(card(page, /^Application production-widget-operator:/)).toBeVisible();
  await expect(card(page, /monitoring-operator-crds/)).toHaveCount(0);
});

test("the graph is a few Tabs away, and the focus follows into a unit", async ({ page }) => {
  await page.goto(apps());
  await expect(cards(page).first()).toBeVisible();
  const focused = graph(page).locator("[data-card]:focus");
  for (let presses = 0; presses < 6 && (await focused.count()) === 0; presses++) await page.keyboard.press("Tab");
  await expect(focused).toHaveCount(1);
  await card(page, /^Kustomization widgets/).focus();
  await page.keyboard.press("Enter");
  await expect(focused).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("widgets");
  await expect(focused).toHaveCount(1);
});

test("the estate in order leads a repository's overview, and follows a cluster's causes", async ({ page }) => {
  await page.goto(stack.url);
  await expect(waves(page)).toHaveText([/^1\. CRDs/, /^2\. Operators/, /^3\. Their users/, /^The rest/]);
  await expectEveryWaveInView(page, 4);
  await card(page, /^Application production-widget-operator:/).click();
  await expect(waves(page)).toHaveText([/Operators/, /Their users/]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Open its waves" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("production-widget-operator");

  await page.goto(troubled.url);
  await expect(page.getByRole("region", { name: "Causes" })).toBeInViewport();
  await expect(cards(page)).toHaveCount(64);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 700 }, hasTouch: true });

  test("a swipe on the graph scrolls the page, and the sheet leaves the answer free", async ({ page, context }) => {
    await page.goto(troubled.url);
    await page.getByRole("region", { name: "Causes" }).getByRole("link").first().tap();
    await expect(inspector(page)).toBeInViewport();
    const [said, sheet] = [await answer(page).boundingBox(), await inspector(page).boundingBox()];
    expect(sheet.y).toBeGreaterThanOrEqual(said.y + said.height);
    await expectAccessible(page);

    await page.goto(apps());
    await expect(links(page, "waits")).toHaveCount(17);
    const touch = await context.newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 650 }] });
    for (const y of [600, 500, 400])
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 200, y }] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(100);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
