import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { answer, card, expect, expectAccessible, graph, inspector, test, wavesOf } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";
import { startWidgets } from "./support/browser/widgets";

const UNIT = "Application/argocd/widgets";
const state = mkdtempSync(join(tmpdir(), "wavegate-state-"));
let widgets, server, ranAheadAt, findings;

const start = async () => (server = await startWavegate(widgets.serve, { env: { WAVEGATE_STATE_DIR: state } }));
const api = async (route: string) => (await fetch(`${server.url}/api/v1/${route}`)).json();
const latestSync = async () => (await api(`timeline?id=${UNIT}`)).syncs[0];
const timeline = (page) => page.getByRole("region", { name: "Timeline" });

const cutTexts = (cells) =>
  cells
    .filter((cell) => cell.clientWidth > 1 && cell.scrollWidth > cell.clientWidth + 1)
    .map((cell) => cell.textContent);

// The second test replays what the first one has watched.
test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  widgets = await startWidgets();
  await start();
});

test.afterAll(async () => {
  await server?.stop();
  await widgets?.stop();
  rmSync(state, { recursive: true });
});

test("a wave that runs ahead of its operator lights up, clears, and Wavegate only reads", async ({ page }) => {
  await expect.poll(latestSync).toMatchObject({ phase: "running" });
  let loads = 0;
  page.on("load", () => loads++);
  await page.goto(wavesOf(server, "widgets"));
  await expect(card(page, /^Deployment widget-operator/)).toBeVisible();
  const ranAhead = graph(page).locator("[data-ran-ahead]");
  await expect(ranAhead).toHaveCount(0);
  const waveOne = () => graph(page).getByText("Wave 1", { exact: true }).boundingBox();
  const placeBefore = await waveOne();

  expect(await widgets.runAhead()).toMatch(/failed calling webhook.*no endpoints available/);
  await expect.poll(latestSync).toMatchObject({ overlaps: [{ cause: { name: "widget-operator" } }] });
  [{ from: ranAheadAt }] = (await latestSync()).overlaps;
  ({ findings } = await api("findings"));
  await expect(ranAhead).toContainText("Wave 1");
  await expect(answer(page)).toContainText(/Wave 1 went ahead.*widget-operator/);
  await expect(graph(page).locator("[data-cause]")).toHaveAccessibleName(
    /widget-operator: believed Healthy, actually not ready/,
  );
  await expect(card(page, "Widget first: refused")).toBeVisible();
  await expect(inspector(page)).toContainText("ImagePullBackOff");
  expect((await waveOne()).x).toBe(placeBefore.x);

  // Long enough to have a length in seconds.
  await expect.poll(() => Date.now()).toBeGreaterThan(ranAheadAt + 1000);
  await widgets.recover();
  await expect(ranAhead).toHaveCount(0);
  await expect(card(page, "Deployment widget-operator: ready")).toBeVisible();
  await expect(card(page, "Widget first: ready")).toBeVisible();
  await expect(answer(page)).toHaveAttribute("data-tone", "ok");
  expect(loads).toBe(1);

  const requests = widgets.plane.audit();
  expect(new Set(requests.map(({ verb }) => verb))).toEqual(new Set(["get", "list", "watch"]));
  expect(requests.filter(({ resource }) => resource === "secrets")).toEqual([]);
});

test("after a restart, an SRE replays the early wave that has ended", async ({ page }) => {
  await expect.poll(latestSync).toMatchObject({ phase: "succeeded", to: expect.any(Number) });

  // SIGTERM leaves one whole file.
  await server.stop();
  expect(readdirSync(state)).toEqual([expect.stringMatching(/\.db$/)]);
  await start();
  expect((await api(`findings?at=${ranAheadAt}`)).findings).toEqual(findings);
  expect((await api("findings")).findings).toContainEqual(
    expect.objectContaining({ rule: "early-wave", reason: "ended" }),
  );

  await page.goto(wavesOf(server, "widgets"));
  await expect(answer(page)).toHaveAttribute("data-tone", "ok");
  await expect(timeline(page)).toContainText(/Wave 1 started \d+ s before widget-operator was ready/);
  await expect(timeline(page).locator("[data-gap]").first()).toBeVisible();

  await page.getByRole("link", { name: "Timeline" }).click();
  await page.getByRole("button", { name: "All syncs and leaks" }).click();
  const leaks = page.getByRole("region", { name: "Gates that leak most often" });
  await leaks.getByRole("link", { name: /widgets 1 of 1 sync after Wave 0/ }).click();
  const ranAhead = graph(page).locator("[data-ran-ahead]");
  await expect(page).toHaveURL(new RegExp(`at=${ranAheadAt}`));
  await page.reload();
  await expect(ranAhead).toContainText("Wave 1");
  await expect(card(page, "Widget first: refused")).toBeVisible();
  await expect(inspector(page)).toContainText("ImagePullBackOff");
  await expectAccessible(page);

  const slider = timeline(page).getByRole("slider");
  await expect(slider).toHaveAttribute("aria-valuetext", `${new Date(ranAheadAt).toISOString().slice(11, 19)} UTC`);
  for (const size of [
    { width: 390, height: 844 },
    { width: 1920, height: 1080 },
    { width: 1280, height: 800 },
  ]) {
    await page.setViewportSize(size);
    // On a phone the graph is a swipe away, and the chart stays above it.
    if (size.width < 1000) await graph(page).scrollIntoViewIfNeeded();
    await expect(slider).toBeInViewport({ ratio: 1 });
    await expect(graph(page)).toBeInViewport({ ratio: 0.9 });
    await expect(timeline(page).locator("[data-tick]:visible").first()).toHaveText(/^\d\d:\d\d:\d\d$/);
    expect(await timeline(page).locator("th, td").evaluateAll(cutTexts)).toEqual([]);
  }

  await slider.press("Home");
  await expect(ranAhead).toHaveCount(0);
  await slider.press("PageUp");
  await expect(ranAhead).toContainText("Wave 1");

  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width + 50, y + height / 2, { steps: 4 });
  await expect(card(page, "Widget first: ready")).toBeVisible();
  await page.mouse.up();

  // The chart's end may be the present already.
  await slider.press("Home");
  await slider.press("PageUp");
  await expect(ranAhead).toContainText("Wave 1");
  const backToNow = await page.getByRole("button", { name: "Back to now" }).elementHandle();
  // In one task, so that the click comes before the URL has followed the seek.
  await slider.evaluate((element, button) => {
    element.dispatchEvent(new KeyboardEvent("keydown", { key: "Home", bubbles: true }));
    button.click();
  }, backToNow);
  await expect(slider).toHaveAttribute("aria-valuetext", /^now/);
  await expect(page.getByRole("heading", { name: "As it is now" })).toBeVisible();
  await expect(page).not.toHaveURL(/[?&]at=/);
});
