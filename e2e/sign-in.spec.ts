/** The built product's own sign-in, at a real OpenID provider. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLIENT_SECRET, startOidcProvider } from "./support/browser/oidc-provider";
import { expect, expectAccessible, test } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";
import { freePorts } from "./support/cluster/control-plane-processes";

const WALLBOARD_TOKEN = "planted-wallboard-token";
const folder = mkdtempSync(join(tmpdir(), "wavegate-sign-in-"));
const accessFile = join(folder, "access.yaml");
let provider, server, url;

const application = (name) => `
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: ${name}, namespace: argocd }
spec: { project: ${name}, destination: { name: in-cluster }, source: { repoURL: "https://git.example.com/${name}" } }
status: { health: { status: Degraded }, sync: { status: Synced } }`;

const allow = (shopTeam) =>
  writeFileSync(
    accessFile,
    `version: 1
oidc: { issuer: "${provider.issuer}", clientId: wavegate, url: "${url}", name: Example ID }
groups: { platform: all, shop-team: ${shopTeam} }
wallboard: { projects: [zebra] }`,
  );

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  provider = await startOidcProvider({ pat: ["platform"], sam: ["shop-team", "staff"], gil: ["guests"] });
  const [port] = await freePorts(1);
  provider.register((url = `http://127.0.0.1:${port}`));
  allow("{ projects: [shop] }");
  const dump = join(folder, "dump.yaml");
  writeFileSync(dump, ["shop", "zebra"].map(application).join("\n---"));
  const env = { WAVEGATE_OIDC_CLIENT_SECRET: CLIENT_SECRET, WAVEGATE_WALLBOARD_TOKEN: WALLBOARD_TOKEN };
  server = await startWavegate(["serve", "--offline", "--snapshot", dump, "--access", accessFile], { port, env });
});

test.afterAll(async () => {
  await server?.stop();
  provider?.stop();
  rmSync(folder, { recursive: true });
});

async function signIn(page, login, path = "/") {
  await page.goto(url + path);
  await page.getByRole("link", { name: "Sign in with Example ID" }).click();
  await page.getByLabel("Login").fill(login);
  await page.getByRole("button", { name: "Go" }).click();
}

const cookieOf = async (page) => (await page.context().cookies()).find(({ name }) => name === "wavegate_session");
const statusWith = async ({ name, value }) =>
  (await fetch(`${url}/api/v1/estate`, { headers: { cookie: `${name}=${value}` } })).status;

test("a viewer comes back to their page, sees what their groups may as the file changes, and signs out", async ({
  page,
}) => {
  await signIn(page, "sam", "/?from=link");
  const main = page.locator("main");
  await expect(main).toContainText("shop");
  expect(page.url()).toBe(`${url}/?from=link`);
  await expect(main).not.toContainText("zebra");

  allow("{ projects: [zebra] }");
  await expect(main).toContainText("zebra");
  await expect(main).not.toContainText("shop");

  const cookie = await cookieOf(page);
  expect([cookie.httpOnly, await statusWith(cookie)]).toEqual([true, 200]);
  await page.getByRole("button", { name: "Sign out sam@example.com" }).click();
  await expect(page.getByRole("heading")).toHaveText("You are signed out");
  expect(await statusWith(cookie)).toBe(401);

  await page.getByRole("link", { name: "Sign out of Example ID too" }).click();
  await page.getByRole("button", { name: "Leave" }).click();
  await expect(page.getByRole("heading")).toHaveText("Left");
  await signIn(page, "gil");
  await expect(main).toContainText("You are signed in as gil@example.com. None of your groups has access: guests.");
  await expectAccessible(page);
});

test("signing out at the provider ends the session, and the open page asks for a new one", async ({ page }) => {
  await signIn(page, "pat");
  await expect(page.locator("main")).toContainText("shop");
  const cookie = await cookieOf(page);
  const body = new URLSearchParams({ logout_token: "not.a.token" });
  expect((await fetch(`${url}/auth/backchannel-logout`, { method: "POST", body })).status).toBe(400);
  expect(await statusWith(cookie)).toBe(200);

  const other = await page.context().newPage();
  await other.goto(`${provider.issuer}/session/end`);
  await other.getByRole("button", { name: "Leave" }).click();
  await expect.poll(() => statusWith(cookie)).toBe(401);
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("a sign-in that the provider refuses says so, and can be tried again", async ({ page }) => {
  await signIn(page, "stranger");
  await expect(page.getByRole("alert")).toContainText("Example ID refused it");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Sign in with Example ID" }).click();
  await expect(page.getByLabel("Login")).toBeVisible();
  expect(server.log()).not.toContain(CLIENT_SECRET);
});

test("the wallboard's token shows its own part, and leaves the address", async ({ page }) => {
  await page.goto(`${url}/wallboard?token=${WALLBOARD_TOKEN}`);
  await expect(page.locator("body")).toContainText("zebra");
  await expect(page.locator("body")).not.toContainText("shop");
  expect(page.url()).toBe(`${url}/wallboard`);
});
