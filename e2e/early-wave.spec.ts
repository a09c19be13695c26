import { answer, card, expect, graph, inspector, test, wavesOf } from "./testing/test";
import { startWavegate } from "./testing/wavegate";
import { startWidgets } from "./testing/widgets";

let widgets, server;

test.beforeAll(async () => {
  widgets = await startWidgets();
  server = await startWavegate(widgets.serve);
});

test.afterAll(async () => {
  await server?.stop();
  await widgets?.stop();
});

test("a wave that runs ahead of its operator lights up, clears, and Wavegate only reads", async ({ page }) => {
  let loads = 0;
  page.on("load", () => loads++);
  await page.goto(wavesOf(server, "widgets"));
  await expect(card(page, /^Deployment widget-operator/)).toBeVisible();
  const ranAhead = graph(page).locator("[data-ran-ahead]");
  await expect(ranAhead).toHaveCount(0);
  const waveOne = () => graph(page).getByText("Wave 1", { exact: true }).boundingBox();
  const placeBefore = await waveOne();

  expect(await widgets.runAhead()).toMatch(/failed calling webhook.*no endpoints available/);
  await expect(ranAhead).toContainText("Wave 1");
  await expect(answer(page)).toContainText(/Wave 1 went ahead.*widget-operator/);
  await expect(graph(page).locator("[data-cause]")).toHaveAccessibleName(
    /widget-operator: believed Healthy, actually not ready/,
  );
  await expect(card(page, "Widget first: refused")).toBeVisible();
  await expect(inspector(page)).toContainText("ImagePullBackOff");
  expect((await waveOne()).x).toBe(placeBefore.x);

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
