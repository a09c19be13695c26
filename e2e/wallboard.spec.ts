import { synced } from "@/server/features/demo/objects/application";
import { startControlPlane } from "./support/cluster/control-plane";
import { deployment, namespace, object, pod } from "./support/cluster/objects";
import { createRepository } from "./support/browser/repository";
import { application } from "@/e2e/support/builders/argocd";
import { expect, expectAccessible, test } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";

const env = { WAVEGATE_TOKEN: "a-token-for-viewers", WAVEGATE_WALLBOARD_TOKEN: "a-token-for-the-television" };
const headers = { authorization: `Bearer ${env.WAVEGATE_TOKEN}` };
const NAMES = ["shop", "search", "mail"];
const at = Date.now() - 3_600_000;

/** A unit that has waited for its Deployment for an hour, or one that is well. */
function unit(name: string, isWell: boolean) {
  const workload = { name, namespace: name, at, readyAt: isWell ? at : undefined };
  const settings = object("v1", "ConfigMap", workload);
  const waves = [
    [0, [namespace(name, at), deployment(workload)]],
    [1, [settings]],
  ];
  const [definition, ...applied] = synced({
    name,
    path: name,
    namespace: name,
    startedAt: at,
    waves,
    halt: isWell ? undefined : { wave: 0 },
  });
  const waiting = isWell ? pod(workload) : pod(workload, "ImagePullBackOff", "Back-off pulling image");
  return [...applied, object("v1", "ServiceAccount", { ...workload, name: "default" }), waiting, definition];
}

let plane, repository, server;

const serve = (port?: number) =>
  startWavegate(["serve", repository.folder, "--offline", "--kubeconfig", plane.kubeconfig], { env, port });
const open = (page, query = "") => page.goto(`${server.url}/wallboard?token=${env.WAVEGATE_WALLBOARD_TOKEN}${query}`);
const headline = (page) => page.getByRole("heading", { level: 1 });
const tiles = (page) => page.getByRole("list", { name: "Units in trouble" }).getByRole("listitem");
const alarm = (page) => page.getByRole("main").getByRole("alert");

test.use({ viewport: { width: 1920, height: 1080 } });

test.beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds([{ apiVersion: "argoproj.io/v1alpha1", kind: "Application" }]);
  repository = createRepository();
  for (const name of NAMES) {
    repository.save(`apps/${name}.yaml`, [application(name, name)]);
    repository.save(`${name}/all.yaml`, unit(name, true).slice(0, 3));
  }
  repository.commit("Add the services");
  await plane.apply([namespace("argocd", at), ...NAMES.flatMap((name) => unit(name, name !== "shop"))]);
  server = await serve();
});

test.afterAll(async () => {
  await server?.stop();
  await plane?.stop();
  repository?.remove();
});

test("it shows what is wrong now with no controls, follows its filters, and honours a silence until it ends", async ({
  page,
}) => {
  await open(page, "&namespace=search,mail");
  await expect(headline(page)).toHaveText("Everything is ready");
  await expectAccessible(page);

  await page.goto(`${server.url}/wallboard`);
  await expect(headline(page)).toHaveText("1 unit needs attention");
  await expect(tiles(page)).toHaveText([/^shop.*\d+ min.*Application shop.*Pod shop-/]);
  await expect(tiles(page).getByRole("img", { name: "Wave 0: waiting; Wave 1: not started" })).toBeVisible();
  await expect(page.getByRole("list", { name: "Other units" })).toHaveText("2 ready");
  await expect(page.getByRole("main").locator("a, button, input, select, [tabindex]")).toHaveCount(0);
  await expectAccessible(page);

  const silenceFor = (milliseconds: number) => {
    const expires = new Date(Date.now() + milliseconds).toISOString();
    repository.save("wavegate.yaml", `silences: [{ unit: { name: shop }, reason: Known., expires: "${expires}" }]`);
  };
  silenceFor(3_600_000);
  await expect(headline(page)).toHaveText("Nothing needs attention");
  await expect(page.getByRole("list", { name: "Other units" })).toContainText("1 silenced");
  silenceFor(2_000);
  await expect(headline(page)).toHaveText("1 unit needs attention");
});

test("with 1,000 units in trouble it fits each screen and turns its pages; a new build reloads it", async ({
  page,
}) => {
  const view = await (await fetch(`${server.url}/api/v1/wallboard`, { headers })).json();
  const many = Array.from({ length: 1_000 }, (_, index) => ({ ...view.tiles[0], id: index, name: `unit-${index}` }));
  await page.route("**/api/v1/wallboard", (route) => route.fulfill({ json: { ...view, tiles: many } }));
  await page.clock.install();
  await open(page);
  for (const [width, height, count] of [
    [1080, 1920, 6],
    [3840, 2160, 9],
    [1920, 1080, 9],
  ]) {
    await page.setViewportSize({ width, height });
    await expect(tiles(page)).toHaveCount(count);
    await expect(tiles(page).last()).toBeInViewport({ ratio: 1 });
    await expect(page.getByText(/^Page \d+ of/)).toBeInViewport({ ratio: 1 });
  }
  const firstShown = async () => Number(/\d+/.exec(await tiles(page).first().getByRole("heading").innerText()));
  const before = await firstShown();
  await page.clock.fastForward(10_000);
  await expect.poll(firstShown).toBeGreaterThanOrEqual(before + 9);

  const reloaded = page.waitForEvent("load");
  view.build = "newer";
  await page.clock.fastForward(2_000);
  await reloaded;
});

test("it and the dashboard turn stale without the server or the cluster, and live through a restart of each", async ({
  page,
  browser,
}) => {
  let loads = 0;
  await page.clock.install();
  await open(page);
  await expect(tiles(page)).toHaveCount(1);
  page.on("load", () => loads++);

  const dashboard = await (await browser.newContext({ extraHTTPHeaders: headers })).newPage();
  await dashboard.goto(server.url);
  const isLive = dashboard.getByRole("banner").getByText("live", { exact: true });
  await expect(isLive).toBeVisible();
  const dashboardAlarm = dashboard.getByRole("banner").getByRole("alert");
  const tick = dashboard.getByRole("row", { name: /mail/ }).getByRole("img").first();
  const tickColour = () => tick.evaluate((element) => getComputedStyle(element).color);
  const green = await tickColour();

  await server.stop();
  await page.clock.fastForward(10_000);
  await expect(alarm(page)).toContainText(/Stale for \d+ s\. Wavegate cannot be reached/);
  await expect(headline(page)).toHaveText("The present state is unknown");
  await expectAccessible(page);
  await expect(dashboardAlarm).toContainText("connection to Wavegate is lost");
  expect(await tickColour()).not.toBe(green);

  server = await serve(server.port);
  await expect(headline(page)).toHaveText("1 unit needs attention");
  await expect(alarm(page)).toHaveCount(0);
  await expect.poll(tickColour).toBe(green);

  await plane.stopApiServer();
  await expect(alarm(page)).toContainText("Cluster test cannot be reached");
  for (const screen of [page, dashboard]) await expect(headline(screen)).toHaveText("The present state is unknown");
  await expect(dashboardAlarm).toContainText("cannot be reached");
  await expectAccessible(dashboard);

  await plane.startApiServer();
  await plane.apply(unit("shop", true));
  await expect(headline(page)).toHaveText("Everything is ready");
  await expect(isLive).toBeVisible();
  await dashboard.context().close();
  expect(loads).toBe(0);
});
