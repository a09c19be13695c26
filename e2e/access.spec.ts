import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { NOW, PLANTED, writeTenants } from "@/server/engine/testing/tenants";

const TOKEN = "access-token-for-this-test";
const SHOP = "Application/argocd/shop";

test.describe.configure({ mode: "serial" });

let tenants, server, url;
let log = "";

test.beforeAll(async () => {
  tenants = writeTenants();
  const { repo, snapshot, cacheDir } = tenants.recorded;
  const cli = resolve(process.env.WAVEGATE_DIST ?? "dist", "wavegate.mjs");
  const flags = ["--snapshot", snapshot, "--now", new Date(NOW).toISOString(), "--cache-dir", cacheDir, "--offline"];
  const env = { ...process.env, WAVEGATE_TOKEN: TOKEN };
  server = spawn(process.execPath, [cli, "serve", repo, ...flags, "--port", "0"], { env });
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  await expect.poll(() => log).toMatch(/http:\/\/127\.0\.0\.1:\d+/);
  [url] = /http:\/\/[\d.:]+/.exec(log);
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
});

test.afterAll(() => {
  server.kill("SIGKILL");
  tenants.remove();
});

async function signIn(page, path = "/") {
  await page.goto(url + path);
  await page.getByLabel("Access token").fill(TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByLabel("Access token")).toBeHidden();
}

const api = async (route, query = {}) =>
  (
    await fetch(`${url}/api/v1/${route}?${new URLSearchParams(query)}`, {
      headers: { authorization: `Bearer ${TOKEN}` },
    })
  ).json();

test("a viewer signs in, and lands where the link pointed", async ({ page }) => {
  expect((await fetch(`${url}/api/v1/estate`)).status).toBe(401);
  await signIn(page, `/waves?unit=${SHOP}`);
  await expect(page.getByText("cart").first()).toBeVisible();
});

test("no page breaks its policy, asks another host or shows a secret", async ({ page }) => {
  const problems = [];
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`${url}/`) || problems.push(request.url()));
  await signIn(page);
  const { nodes } = await api("unit", { id: SHOP });
  const inspectors = nodes.map((node) => `/waves?${new URLSearchParams({ unit: SHOP, node: node.id })}`);
  for (const path of ["/", "/findings", "/health-checks", "/review?base=main", ...inspectors]) {
    const [response] = await Promise.all([page.goto(url + path), page.waitForResponse(/\/api\/v1\/estate/)]);
    await expect(page.locator("main").first()).toContainText(/shop|Widget|main/);
    const [, nonce] = /'nonce-(.+?)'/.exec(response.headers()["content-security-policy"]);
    const scripts = (await response.text()).match(/<script[^>]*>/g);
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
    expect(await page.content(), path).not.toMatch(PLANTED);
  }
  expect(problems).toEqual([]);
});

test("no secret is in an answer of the API, the log or the cache", async () => {
  const estate = await api("estate");
  const answers = [estate, await api("findings"), await api("health-checks"), await api("search", { q: "e" })];
  answers.push(await api("revisions"), await api("review", { base: "main" }));
  for (const { id } of estate.units) {
    const detail = await api("unit", { id });
    answers.push(detail, await api("review/unit", { id, base: "main" }));
    for (const node of detail.nodes) answers.push(await api("manifest", { unit: id, node: node.id }));
  }
  expect(answers.filter((answer) => answer.error)).toEqual([]);
  expect(JSON.stringify(answers)).toContain("kind: Secret");
  for (const answer of answers) expect(JSON.stringify(answer)).not.toMatch(PLANTED);
  expect(log).not.toMatch(PLANTED);
  expect(log).not.toContain(TOKEN);

  const { cacheDir } = tenants.recorded;
  const cached = existsSync(cacheDir) ? readdirSync(cacheDir, { recursive: true, withFileTypes: true }) : [];
  for (const file of cached.filter((entry) => entry.isFile()))
    expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toMatch(PLANTED);
});

test("SIGTERM ends it cleanly, with a viewer connected", async () => {
  const events = await fetch(`${url}/api/v1/events`, { headers: { authorization: `Bearer ${TOKEN}` } });
  expect(events.headers.get("content-type")).toBe("text/event-stream");
  server.kill("SIGTERM");
  expect(await once(server, "exit")).toEqual([0, null]);
});
