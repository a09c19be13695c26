import { writeFileSync } from "node:fs";
import { synced } from "@/server/features/demo/objects/application";
import { startControlPlane } from "./support/cluster/control-plane";
import { deployment, namespace, object, pod } from "./support/cluster/objects";
import { createRepository } from "./support/browser/repository";
import { application } from "@/e2e/support/builders/argocd";
import { expect, expectAccessible, test } from "./support/browser/test";
import { incident, LARGE_INCIDENT, SMALL_INCIDENT } from "./support/builders/incident";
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
const cards = (page) => page.getByRole("list", { name: "Causes" }).locator("> li:visible");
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
  await expect(cards(page)).toHaveText([/^\d+ minImagePullBackOffPod shop-.*Argo CD: Progressing, OutOfSync/]);
  await expect(cards(page).getByRole("img", { name: "Wave 0: waiting; Wave 1: not started" })).toBeVisible();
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

/** The text of whatever overflows its card or the screen. */
const cutOff = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("main ol, main ol *")]
      .filter((element) => element.clientWidth > 0 && element.closest("svg") === null)
      .filter(
        (element) => element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 4,
      )
      .map((element) => element.textContent),
  );

for (const [counts, units, causes] of [
  [SMALL_INCIDENT, 3, 3],
  [LARGE_INCIDENT, 40, 7],
])
  test(`${units} units in trouble fit one page of each screen, with every name and cause whole`, async ({ page }) => {
    const dump = test.info().outputPath("incident.json");
    writeFileSync(dump, JSON.stringify({ kind: "List", items: incident(counts, Date.now()) }));
    const recorded = await startWavegate(["serve", "--offline", "--snapshot", dump]);
    try {
      await page.goto(`${recorded.url}/wallboard`);
      for (const [width, height] of [
        [1920, 1080],
        [1280, 800],
        [390, 844],
      ]) {
        await page.setViewportSize({ width, height });
        await expect(cards(page)).toHaveCount(causes);
        await expect(cards(page).getByRole("listitem")).toHaveCount(units);
        await expect.poll(() => cutOff(page)).toEqual([]);
        if (width > height) await expect(cards(page).last()).toBeInViewport({ ratio: 0.99 });
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      }
      await expect(page.getByRole("heading", { name: /authentication required$/ })).toBeVisible();
      await expectAccessible(page);
    } finally {
      await recorded.stop();
    }
  });

test("with 1,000 causes it turns its pages; a new build reloads it", async ({ page }) => {
  const view = await (await fetch(`${server.url}/api/v1/wallboard`, { headers })).json();
  const causes = Array.from({ length: 1_000 }, (_, index) => ({
    ...view.causes[0],
    id: index,
    gist: `cause ${index}`,
  }));
  await page.route("**/api/v1/wallboard", (route) => route.fulfill({ json: { ...view, causes } }));
  await page.clock.install();
  await open(page);
  await expect(page.getByText(/^Causes 1 to \d+ of 1,000/)).toBeInViewport({ ratio: 1 });
  await expect(cards(page).last()).toBeInViewport({ ratio: 0.99 });
  await page.clock.fastForward(10_000);
  await expect(cards(page).first().getByRole("heading")).toHaveText(/^cause [1-9]\d+$/);
  await expect(page.getByText(/^Causes [1-9]\d+ to/)).toBeVisible();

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
  await expect(cards(page)).toHaveCount(1);
  page.on("load", () => loads++);

  const dashboard = await (await browser.newContext({ extraHTTPHeaders: headers })).newPage();
  await dashboard.goto(server.url);
  const isLive = dashboard.getByRole("banner").getByText("live", { exact: true });
  await expect(isLive).toBeVisible();
  const dashboardAlarm = dashboard.getByRole("banner").getByRole("alert");
  await expect(dashboard.getByRole("row", { name: /shop/ })).toContainText("Argo CD: Progressing, OutOfSync");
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
  await expect(cards(page)).toHaveText([/ImagePullBackOff.*last seen at \d\d:\d\d/]);
  await expect(page.getByRole("list", { name: "Other units" })).toHaveText("2 ready");
  await expect(dashboard.getByText("Last seen: 2 of 3 units ready.")).toBeVisible();
  await expect(dashboardAlarm).toContainText("cannot be reached");
  await expectAccessible(dashboard);

  await plane.startApiServer();
  await plane.apply(unit("shop", true));
  await expect(headline(page)).toHaveText("Everything is ready");
  await expect(isLive).toBeVisible();
  await dashboard.context().close();
  expect(loads).toBe(0);
});
