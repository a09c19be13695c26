import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { answer, card, expect, expectAccessible, graph, inspector, test, wavesOf } from "./testing/test";
import { startWavegate } from "./testing/wavegate";
import { startWidgets } from "./testing/widgets";

const UNIT = "Application/argocd/widgets";
const state = mkdtempSync(join(tmpdir(), "wavegate-state-"));
let widgets, server;

const start = async () => (server = await startWavegate(widgets.serve, { env: { WAVEGATE_STATE_DIR: state } }));
const api = async (route: string) => (await fetch(`${server.url}/api/v1/${route}`)).json();
const latestSync = async () => (await api(`timeline?id=${UNIT}`)).syncs[0];
const timeline = (page) => page.getByRole("region", { name: "Timeline" });

test.beforeAll(async () => {
  widgets = await startWidgets();
  await start();
});

test.afterAll(async () => {
  await server?.stop();
  await widgets?.stop();
  rmSync(state, { recursive: true });
});

test("an SRE replays an early wave that ended before anyone looked, after a restart", async ({ page }) => {
  await expect.poll(latestSync).toMatchObject({ phase: "running" });
  await widgets.runAhead();
  await expect.poll(latestSync).toMatchObject({ overlaps: [{ cause: { name: "widget-operator" } }] });
  const [{ from: ranAheadAt }] = (await latestSync()).overlaps;
  const { findings } = await api("findings");
  // Long enough to have a length in seconds.
  await expect.poll(async () => (await api("estate")).now).toBeGreaterThan(ranAheadAt + 1000);
  await widgets.recover();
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
  await expect.poll(() => Number(new URL(page.url()).searchParams.get("at") ?? Infinity)).toBeLessThan(ranAheadAt);
  await page.getByRole("button", { name: "Back to now" }).click();
  await expect(slider).toHaveAttribute("aria-valuetext", /^now/);
});
