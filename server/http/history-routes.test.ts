import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import Libsql from "libsql";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startEngine } from "@/server/engine/engine";
import { NOW, PLANTED, writeTenants } from "@/e2e/support/builders/tenants";
import { apiClient } from "@/e2e/support/http/api";
import { openHistory } from "@/server/features/history/open-history";
import { BOUNDS } from "@/e2e/support/history/moments";

const SHOP = "Application/argocd/shop";
const tenants = writeTenants();
const file = join(tenants.recorded.cacheDir, "history.db");
let engine, history;

beforeAll(async () => {
  engine = await startEngine(tenants.recorded);
  await vi.waitUntil(() => engine.isReady(), 60_000);
  history = openHistory({ file, exhaustive: true, ...BOUNDS });
  await history.record(engine.latest());
});
afterAll(async () => {
  await engine.close();
  tenants.remove();
});

it("a limited viewer is told of their own past, and of nobody else's", async () => {
  const all = await apiClient({ engine, history }).json("leaks");
  expect(all.gates.find(({ unit }) => unit === SHOP).cause.name).toContain("zebra");

  const { get, json } = apiClient({ engine, history }, [{ projects: ["shop"] }]);
  const routes = ["leaks", "syncs", "timeline", "estate", "unit", "findings", "health-checks", "search"];
  const [leaks, syncs, ...others] = await Promise.all(
    routes.map((route) => json(route, { id: SHOP, at: NOW, q: "a" })),
  );
  expect([leaks.gates, syncs.syncs]).toMatchObject([[{ unit: SHOP, leaks: 1 }], [{ unit: SHOP }]]);
  expect(JSON.stringify([leaks, syncs, others])).not.toMatch(/zebra|"error":"/);
  expect(await json("unit", { id: SHOP, at: NOW })).toEqual({
    ...(await json("unit", { id: SHOP })),
    version: undefined,
  });
  expect((await get("/api/v1/timeline", { id: "Application/argocd/zebra-app" })).status).toBe(404);
});

it("history's trouble is a notice on a live view that goes on", async () => {
  const broken = openHistory({ file: tenants.recorded.snapshot, ...BOUNDS });
  await broken.seen();
  const { json } = apiClient({ engine, history: broken });
  expect(await json("estate")).toMatchObject({ notices: [expect.stringContaining("damaged")], units: { length: 7 } });
  expect(await json("timeline", { id: SHOP })).toEqual({ now: NOW, syncs: [], gaps: [] });
});

it("no planted secret is in the file", async () => {
  await history.close();
  const bodies = new Libsql(file).prepare("SELECT body FROM parts").all();
  const stored = [readFileSync(file, "latin1"), ...bodies.map(({ body }) => inflateSync(body))].join();
  expect(stored).toContain("Back-off pulling image");
  expect(stored).not.toMatch(PLANTED);
});
