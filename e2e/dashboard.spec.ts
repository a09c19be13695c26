import { readFile } from "node:fs/promises";
import { answer, card, expect, expectAccessible, graph, inspector, test, wavesOf } from "./support/browser/test";
import { startStillDemo } from "./support/browser/wavegate";

let demo;
test.beforeAll(async () => void (demo = await startStillDemo()));
test.afterAll(() => demo?.stop());

test("an SRE gets from the landing page to the root cause in one click, and takes a note along", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await page.goto(demo.url);
  await expect(page.getByRole("banner")).toContainText("Example");
  await page
    .getByRole("region", { name: "Causes" })
    .getByRole("link", { name: /went ahead.*cert-manager/ })
    .click();

  await expect(answer(page)).toContainText("Wave 1 went ahead");
  await expect(inspector(page).getByRole("listitem").filter({ hasText: "Root cause" })).toContainText(
    /Pod.*ImagePullBackOff.*unauthorized/,
  );
  await expect(inspector(page)).toContainText(/Argo CD believes\s*Healthy.*Actually\s*Not ready/);
  await expect(inspector(page)).toContainText("platform/tls/subscription.yaml:");
  await expect(inspector(page)).toContainText(/\d+ retries left/);
  await inspector(page).getByRole("button", { name: "Copy", exact: true }).click();
  await expect.poll(clipboard).toMatch(/^kubectl /);
  await inspector(page).getByRole("button", { name: "Copy as Markdown" }).click();
  await expect.poll(clipboard).toMatch(/^### Wave 1 went ahead[^]*ImagePullBackOff[^]*[?&]at=\d{13}/);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export as SVG" }).click();
  const svg = await readFile(await (await download).path(), "utf8");
  const texts = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("svg text")].map(
        (label) => label.textContent,
      ),
    svg,
  );
  expect(texts).toEqual(expect.arrayContaining(["Wave 1", "letsencrypt", "leaks"]));

  await card(page, /^ClusterIssuer letsencrypt/).click();
  await page.reload();
  await expect(inspector(page)).toContainText("failed calling webhook");
});

test("the keyboard alone searches, walks the graph and opens a unit", async ({ page }) => {
  await page.goto(demo.url);
  await expect(page.getByRole("region", { name: "Causes" })).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("letsencrypt");
  await expect(page.getByRole("option", { name: /letsencrypt/ }).first()).toHaveAttribute("data-highlighted");
  await page.keyboard.press("Enter");
  await expect(inspector(page).getByRole("heading", { level: 2 })).toHaveText("letsencrypt");

  await expect(card(page, /^ClusterIssuer letsencrypt/)).toBeVisible();
  await answer(page).getByText("Argo CD calls").focus();
  await page.keyboard.press("Tab");
  await expect(card(page, /^ClusterIssuer letsencrypt/)).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(card(page, /^Subscription cert-manager/)).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(inspector(page).getByRole("heading", { level: 2 })).toHaveText("cert-manager");
  await page.keyboard.press("Escape");
  await expect(inspector(page).getByRole("heading", { level: 2 })).toHaveText("platform-tls");

  await page.goto(wavesOf(demo, "monitoring"));
  await card(page, /^Application monitoring-crds/).focus();
  await page.keyboard.press("Enter");
  await expect(card(page, /^Application monitoring-crds/)).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("monitoring-crds");
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("monitoring");
});

test("a tooltip opens for the pointer and for the keyboard, and Escape closes it", async ({ page }) => {
  await page.goto(wavesOf(demo, "platform-tls"));
  await card(page, /^ClusterIssuer letsencrypt/).hover();
  await expect(page.getByRole("tooltip")).toContainText("letsencrypt");
  await page.getByRole("button", { name: "Details" }).focus();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("tooltip")).toContainText("UTC");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tooltip")).toBeHidden();
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a tap on plain text opens its tooltip, and a tap elsewhere closes it", async ({ page }) => {
    await page.goto(demo.url);
    await page.getByText("Example", { exact: true }).tap();
    await expect(page.getByRole("tooltip")).toHaveText("A bundled example, not your cluster");
    await page.getByRole("heading", { level: 1 }).tap();
    await expect(page.getByRole("tooltip")).toBeHidden();
  });
});

test("the overview's filters narrow causes and units, and live in the URL", async ({ page }) => {
  await page.goto(demo.url);
  await page.getByRole("combobox", { name: "Namespace" }).selectOption("databases");
  await page.reload();
  await expect(page.getByRole("region", { name: "Causes" }).getByRole("link")).toHaveText([/cloudnative-pg/]);
  await expect(page.getByRole("rowheader")).toHaveText([/databases/]);
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await card(page, /external-secrets: ready/).dblclick();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("external-secrets");
});

test("the page reloads when the server turns out to be another build", async ({ page }) => {
  const asOlderBuild = async (route) => {
    const estate = await (await route.fetch()).json();
    await route.fulfill({ json: { ...estate, server: { id: "earlier", build: "older" } } });
  };
  await page.route("**/api/v1/estate", asOlderBuild, { times: 1 });
  await page.goto(demo.url, { waitUntil: "commit" });
  await expect
    .poll(() => page.evaluate(() => performance.getEntriesByType("navigation")[0].type).catch(() => ""))
    .toBe("reload");
});

test("axe finds nothing on the Waves page and its overlays", async ({ page }) => {
  await page.goto(wavesOf(demo, "platform-tls"));
  await expect(inspector(page)).toContainText("Root cause");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Table" }).click();
  await expect(page.getByRole("rowheader", { name: /wildcard-tls/ })).toBeVisible();
  await expectAccessible(page);
  for (const [button, shows] of [
    ["YAML", "kind: Subscription"],
    ["Legend and keys", "A gate leaks"],
    ["Search", "Findings"],
  ]) {
    await page.getByRole("button", { name: button, exact: true }).click();
    await expect(page.getByRole("dialog")).toContainText(shows);
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  }
});

test("axe finds nothing on the other pages, and none is wider than a phone", async ({ page }) => {
  const pages = {
    Overview: "The estate, in order",
    Timeline: "platform-tls",
    Findings: "early-wave",
    "Health checks": "Subscription",
    Review: "Gate after it",
  };
  await page.goto(wavesOf(demo, "platform-tls"));
  await expect(graph(page)).toBeVisible();
  const expectFitsPhone = async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.setViewportSize({ width: 1440, height: 900 });
  };
  await expectFitsPhone();
  for (const [title, shows] of Object.entries(pages)) {
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: title }).click();
    await expect(page).toHaveTitle(new RegExp(title));
    await expect(page.getByRole("main")).toContainText(shows);
    if (title === "Findings")
      await page
        .getByRole("button", { name: /early-wave/ })
        .first()
        .click();
    await expectAccessible(page);
    await expectFitsPhone();
  }
});
