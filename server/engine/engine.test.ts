import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { applyChange } from "@/lib/view/apply-change";
import { apiClient, changesOf } from "@/e2e/support/http/api";
import { startEngine } from "./engine";
import { loadEstates } from "./load-estates";
import { writeTenants } from "@/e2e/support/builders/tenants";

const SHOP = "Application/argocd/shop";
const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
// Shorter than the poll, so that only the watch can pass.
const eventually = (check) => vi.waitFor(check, 25_000);

let tenants, engine;
beforeEach(() => void (tenants = writeTenants()));
afterEach(async () => {
  await engine?.close();
  tenants.remove();
});

async function start(options = {}) {
  engine = await startEngine({ ...tenants.gitOnly, ...options });
  await vi.waitUntil(() => engine.isReady(), 60_000);
  return apiClient({ engine });
}

const namesInShop = () =>
  engine
    .latest()
    .report.detail(SHOP)
    .nodes.map(({ ref }) => ref.name);

it("answers at once with a view that is marked as partial", async () => {
  engine = await startEngine(tenants.gitOnly);
  const { get, json } = apiClient({ engine });
  expect((await json("estate")).loading).not.toEqual([]);
  expect((await get("/readyz")).status).toBe(503);
  await eventually(async () => expect((await get("/readyz")).status).toBe(200));
  expect(await json("estate")).toMatchObject({ loading: [], canReview: true, units: { length: 7 } });
});

it("follows files as they are saved, in new folders too, and commits", async () => {
  await start();
  tenants.write("zebra-apps/all.yaml", tenants.files["zebra-apps/all.yaml"].replace("path: shop", "path: new/shop"));
  tenants.write("new/shop/a.yaml", configMap("first"));
  await eventually(() => expect(namesInShop()).toEqual(["first"]));
  rmSync(join(tenants.gitOnly.repo, "new"), { recursive: true });
  tenants.write("new/shop/a.yaml", configMap("second"));
  await eventually(() => expect(namesInShop()).toEqual(["second"]));
  tenants.write("new/shop/a.yaml", configMap("third"));
  await eventually(() => expect(namesInShop()).toEqual(["third"]));

  tenants.git("add", ".");
  tenants.git("commit", "-q", "--no-gpg-sign", "-m", "Move the shop");
  const revision = String(tenants.git("rev-parse", "HEAD")).trim();
  await eventually(() => expect(engine.latest().report.repository).toMatchObject({ revision, modified: false }));
});

it("keeps the last good configuration while wavegate.yaml has a mistake", async () => {
  await start();
  const ignored = () => engine.latest().report.ignored.map(({ finding }) => finding.rule);
  tenants.write("wavegate.yaml", "version: 1\nignore:\n  - rule: render-failed\n    reason: known\n");
  await eventually(() => expect(ignored()).toEqual(["render-failed"]));
  tenants.write("wavegate.yaml", "version: 1\nignroe: []\n");
  await eventually(() => expect(engine.status().notices.join()).toContain("wavegate.yaml:2"));
  expect(ignored()).toEqual(["render-failed"]);
  rmSync(join(tenants.gitOnly.repo, "wavegate.yaml"));
  await eventually(() => expect([ignored(), engine.status().notices]).toEqual([[], []]));
});

it("keeps alternatives apart, and lets `root` pick one", async () => {
  const root = tenants.files["zebra-root.yaml"].replace("path: zebra-apps", "path: shop");
  tenants.write("small.yaml", root);
  tenants.write(
    "wavegate.yaml",
    "version: 1\nroots:\n  - { name: all, path: zebra-root.yaml }\n  - { name: small, path: small.yaml }\n",
  );
  const { json } = await start();
  expect(await json("estate")).toMatchObject({ root: "all", roots: ["all", "small"], units: { length: 7 } });
  expect(await json("estate", { root: "small" })).toMatchObject({ root: "small", units: { length: 1 } });
  const picked = await loadEstates({ ...tenants.gitOnly, root: "small" });
  expect(picked.map(({ rendering }) => rendering.units.length)).toEqual([1]);
});

it("announces a unit whose detail alone changed, and a copy that follows the events stays equal", async () => {
  const { get, json } = await start();
  let copy = await json("estate");
  await json("unit", { id: SHOP });
  const changes = changesOf(await get("/api/v1/events"));
  tenants.write("shop/all.yaml", tenants.files["shop/all.yaml"].replace("name: settings", "name: options"));
  for await (const change of changes) {
    copy = applyChange(copy, change);
    if (change.units.some(({ id }) => id === SHOP)) break;
  }
  expect(namesInShop()).toContain("options");
  expect(copy).toEqual({ ...(await json("estate")), now: expect.any(Number) });
});

it("refuses to start on a mistake in what it is given", async () => {
  await expect(startEngine({ repo: join(tenants.gitOnly.repo, "nothing") })).rejects.toThrow(/nothing/);
  await expect(startEngine({ snapshot: join(tenants.gitOnly.repo, "nothing.json") })).rejects.toThrow(/nothing.json/);
});
