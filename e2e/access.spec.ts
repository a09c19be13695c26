/** The built product, with every kind of sign-in, on a cluster whose Secrets it is allowed to read. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import Libsql from "libsql";
import pLimit from "p-limit";
import { PLANTED } from "./support/builders/tenants";
import { MARKUP, startPlantedEstate } from "./support/browser/planted-estate";
import { expect, test } from "./support/browser/test";
import { CLI, startWavegate } from "./support/browser/wavegate";

const TOKEN = "planted-access-token";
const WALLBOARD_TOKEN = "planted-wallboard-token";
const SHOP = "Application/argocd/shop";
const EVERYONE = { authorization: `Bearer ${TOKEN}` };
const { paths } = JSON.parse(readFileSync("docs/openapi.json", "utf8"));
const ROUTES = Object.keys(paths);
const PAGES = readdirSync("app", { recursive: true })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => `/${file}`.replace(/\/\([^)]*\)|\/page\.tsx$/g, "") || "/")
  .map((path) => path.replace("[...name]", "argocd/shop"));

test.describe.configure({ mode: "serial" });

// Git shows what a host answers to a failed request.
const gitHost = createServer((request, response) =>
  response.writeHead(401, { "www-authenticate": "Basic", "content-type": "text/plain" }).end(request.url),
);
let estate, flags, server, url, history;

test.beforeAll(async () => {
  await once(gitHost.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${gitHost.address().port}`;
  estate = await startPlantedEstate(`http://${host}`);
  const { repo, cacheDir, plane } = estate;
  const access = join(repo, "../access.yaml");
  writeFileSync(access, "version: 1\ngroups:\n  shop: { projects: [shop] }");
  history = join(repo, "../history.db");
  flags = [repo, "--kubeconfig", plane.adminKubeconfig, "--cache-dir", cacheDir, "--allow-host", host];
  const serving = ["--history", history, "--trusted-proxy", "127.0.0.1", "--access", access];
  const env = { WAVEGATE_TOKEN: TOKEN, WAVEGATE_WALLBOARD_TOKEN: WALLBOARD_TOKEN };
  server = await startWavegate(["serve", ...flags, ...serving], { env });
  ({ url } = server);
  await expect.poll(async () => (await api("syncs")).earliest).toBeDefined();
});

test.afterAll(async () => {
  await server?.stop();
  gitHost.close();
  await estate?.remove();
});

/** Of the event stream, its first event. */
async function read(path, query = {}, headers = EVERYONE) {
  const response = await fetch(`${url}${path}?${new URLSearchParams(query)}`, { headers });
  if (response.headers.get("content-type") !== "text/event-stream") return response.text();
  let text = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream()))
    if (/event: change\n.*\n\n/.test((text += chunk))) break;
  return text;
}

const api = async (route, query = {}) => JSON.parse(await read(`/api/v1/${route}`, query));

/** What every route answers about every unit, node and finding, now and from history. */
async function everyAnswer(headers) {
  const [{ units, now }, { findings }] = await Promise.all([api("estate"), api("findings")]);
  const details = await Promise.all(units.map(({ id }) => api("unit", { id })));
  const subjects = {
    node: details.flatMap(({ nodes }) => nodes.map(({ unit, id }) => ({ unit, node: id }))),
    finding: findings.map(({ id }) => ({ finding: id })),
    id: units.map(({ id }) => ({ id })),
  };
  const answers = {};
  for (const path of ROUTES) {
    const { parameters } = paths[path].get;
    const needed = parameters.filter(({ required }) => required).map(({ name }) => name);
    const queries = Object.entries(subjects).find(([name]) => needed.includes(name))?.[1] ?? [{}];
    const moments = parameters.some(({ name }) => name === "at") ? [{}, { at: now }] : [{}];
    const asked = queries.flatMap((query) => moments.map((at) => ({ q: "e", base: "main", ...query, ...at })));
    // The server queues only so many fixes, and refuses the rest.
    const inTurn = pLimit(4);
    answers[path] = (await Promise.all(asked.map((query) => inTurn(() => read(path, query, headers))))).join("\n");
  }
  return answers;
}

function expectNone(texts, pattern) {
  const around = new RegExp(`.{0,120}(${pattern.source}).{0,40}`);
  const found = Object.entries(texts).filter(([, text]) => pattern.test(text));
  expect(found.map(([where, text]) => `${where}: ${around.exec(text)[0]}`)).toEqual([]);
}

test("no route gives a secret", async () => {
  const answers = await everyAnswer(EVERYONE);
  expectNone(answers, PLANTED);
  expect(answers["/api/v1/manifest"]).toMatch(/kind: Secret.*name: from-chart/);
  for (const text of ["refused [redacted]", "kustomize: "]) expect(answers["/api/v1/findings"]).toContain(text);
  expect(answers["/api/v1/estate"]).toContain("could not be fetched");
  expect(answers["/api/v1/fix"]).toContain("diff --git");
});

test("no route tells a limited viewer of another project", async () => {
  const answers = await everyAnswer({ "x-forwarded-user": "someone", "x-forwarded-groups": "shop" });
  expectNone(answers, /zebra/);
  expect(answers["/api/v1/estate"]).toMatch(/Left out[^"]*Secret theirs in argocd/);
  expect(answers["/api/v1/manifest"]).not.toContain("theirs");
  for (const path of ["/metrics", "/api/v1/wallboard", "/api/v1/syncs"]) expect(answers[path]).toContain("shop");
});

test("the wallboard's link opens the wallboard, and nothing else", async ({ page }) => {
  await page.goto(`${url}/wallboard?token=${WALLBOARD_TOKEN}`);
  await expect(page.locator("body")).toContainText("shop");
  expect(page.url()).toBe(`${url}/wallboard`);
  const opened = [];
  for (const path of [...ROUTES, ...PAGES]) if ((await page.request.head(url + path)).ok()) opened.push(path);
  expect(opened.sort()).toEqual(["/api/v1/wallboard", "/healthz", "/readyz", "/wallboard"]);
});

test("no page shows a secret, takes a name for markup, breaks its policy or asks another host", async ({ page }) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  const id = "Application/argocd/markup";
  const [node] = (await api("unit", { id })).nodes;
  await page.goto(`${url}/waves?${new URLSearchParams({ unit: id, node: node.id })}`);
  await page.getByLabel("Access token").fill(TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.locator("main")).toContainText(MARKUP);
  await expect(page.locator("img[onerror]")).toHaveCount(0);

  const { nodes } = await api("unit", { id: "Application/argocd/chart" });
  const inspectors = nodes.map((each) => `/waves?${new URLSearchParams({ unit: each.unit, node: each.id })}`);
  for (const path of [...PAGES.map((each) => `${each}?unit=${SHOP}&base=main`), ...inspectors]) {
    const response = await page.goto(url + path);
    await expect(page.locator("main").first(), path).toContainText(/shop|Widget/);
    const [, nonce] = /'nonce-(.+?)'/.exec(response.headers()["content-security-policy"]);
    const scripts = (await response.text()).match(/<script[^>]*>/g);
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
    expectNone({ [path]: await page.content() }, PLANTED);
  }
  expect(requested.filter((address) => !address.startsWith(`${url}/`))).toEqual([]);
});

test("no command prints a secret", async () => {
  const run = (...args) =>
    new Promise((done) =>
      execFile(process.execPath, [CLI, ...args], { maxBuffer: 2 ** 26 }, (_, ...all) => done(all.join(""))),
    );
  const [snapshot, check, fix] = await Promise.all([
    run("snapshot", ...flags),
    run("check", ...flags, "--notes"),
    run("fix", estate.repo, "--offline", "--cache-dir", estate.cacheDir),
  ]);
  expectNone({ snapshot, check, fix }, PLANTED);
  expect([snapshot, check, fix]).toEqual(
    ["Back-off pulling", "refused [redacted]", "diff --git"].map((text) => expect.stringContaining(text)),
  );
});

test("SIGTERM ends it with a viewer connected, and leaves no secret in the log, the history or the cache", async () => {
  const events = await fetch(`${url}/api/v1/events`, { headers: EVERYONE });
  expect(events.headers.get("content-type")).toBe("text/event-stream");
  expect(await server.stop()).toBe(0);

  const parts = new Libsql(history).prepare("SELECT body FROM parts").all();
  const recorded = [readFileSync(history, "latin1"), ...parts.map(({ body }) => inflateSync(body))].join();
  const cached = readdirSync(estate.cacheDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath ?? entry.path, entry.name), "latin1"));
  expectNone({ log: server.log(), recorded, cache: cached.join() }, PLANTED);
  expect(recorded).toContain("refused [redacted]");
  expect(cached.length).toBeGreaterThan(3);
});
