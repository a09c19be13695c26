import Ajv from "ajv/dist/2020";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import openApi from "@/docs/openapi.json";
import { startDemo } from "@/server/features/demo/start-demo";
import { startEngine } from "@/server/engine/engine";
import { writeTenants } from "@/e2e/support/builders/tenants";
import { ROUTES } from "./routes";
import { apiClient, changesOf } from "@/e2e/support/http/api";

const SHOP = "Application/argocd/shop";
const tenants = writeTenants();
let engine, demo, api;

beforeAll(async () => {
  tenants.write("shop/all.yaml", tenants.files["shop/all.yaml"].replace("sync-wave: '1'", "sync-wave: '2'"));
  [engine, demo] = await Promise.all([startEngine(tenants.recorded), startDemo()]);
  api = apiClient({ engine });
  await vi.waitUntil(() => engine.isReady() && demo.engine.isReady(), 60_000);
});
afterAll(async () => {
  await Promise.all([engine.close(), demo.engine.close()]);
  tenants.remove();
});

// The file allows fields that later releases add. Today's answers must have none that it lacks.
const closed = JSON.parse(JSON.stringify(openApi), (_, schema) =>
  schema?.type === "object" && schema.properties ? { additionalProperties: false, ...schema } : schema,
);
const ajv = new Ajv({ strict: false }).addSchema(closed, "api");

function expectToFit(type, body) {
  ajv.validate(`api#/components/schemas/${type}`, body);
  expect(ajv.errors, `${type} differs from docs/openapi.json. Run \`npm run openapi\`.`).toBeNull();
}

it("the OpenAPI file has every route, with its parameters", () => {
  const described = Object.entries(openApi.paths).map(([path, { get }]) => ({
    path,
    summary: get.summary,
    parameters: get.parameters.map(({ name, required }) => (required ? name : `${name}?`)),
  }));
  expect(described).toEqual(ROUTES.map(({ path, summary, parameters = [] }) => ({ path, summary, parameters })));
});

it.each(ROUTES.filter(({ body }) => !body.includes("/")))("$path answers as the file says", async (route) => {
  const [{ id: node }] = (await api.json("unit", { id: SHOP })).nodes;
  const [{ id: finding }] = (await api.json("findings")).findings.filter(({ when }) => when === "rebuild");
  const response = await api.get(route.path, { id: SHOP, unit: SHOP, node, finding, q: "shop", base: "main" });
  expect(response.status).toBe(200);
  const { $ref } = openApi.paths[route.path].get.responses[200].content["application/json"].schema;
  expectToFit($ref.split("/").at(-1), await response.json());
});

it("the demo's units and events fit the file too", async () => {
  const { get, json } = apiClient(demo);
  const estate = await json("estate");
  expect(estate).toMatchObject({ example: true, live: true, loading: [], notices: [], canReview: false });
  expectToFit("EstateView", estate);
  for (const { id } of estate.units) expectToFit("VersionedUnitView", await json("unit", { id }));
  for (const { id } of estate.units) expectToFit("TimelineView", await json("timeline", { id }));
  expectToFit("LeaksView", await json("leaks"));
  const changes = changesOf(await get("/api/v1/events"));
  expectToFit("ChangeEvent", (await changes.next()).value);
  await changes.return();
});

it.each([
  ["/api/v1/nothing", {}, 404, /no such route/],
  ["/api/v1/unit", {}, 400, /`id` is missing/],
  ["/api/v1/unit", { id: "Application/argocd/nothing" }, 404, /no such unit/],
  ["/api/v1/manifest", { unit: SHOP, node: "nothing" }, 404, /no such node/],
  ["/api/v1/estate", { root: "nothing" }, 404, /no such root/],
  ["/api/v1/estate", { at: "soon" }, 400, /`at` must be/],
  ["/api/v1/estate", { at: "1" }, 404, /Nothing is recorded/],
  ["/api/v1/review", { base: "nothing" }, 400, /no revision "nothing"/],
  ["/api/v1/review", { base: "--all" }, 400, /no revision "--all"/],
])("%s with %j is refused", async (path, query, status, message) => {
  const response = await api.get(path, query);
  expect(response.status).toBe(status);
  expect((await response.json()).error).toMatch(message);
});

it("a body that the caller holds is not sent again", async () => {
  const plain = await api.get("/api/v1/estate");
  const again = await api.get("/api/v1/estate", {}, { "if-none-match": plain.headers.get("etag") });
  expect(again.status).toBe(304);
});

it("a review compares a revision with the working folder", async () => {
  const { revisions } = await api.json("revisions");
  expect(revisions.map(({ type, subject }) => [type, subject])).toEqual([
    ["branch", "Add two tenants"],
    ["commit", "Add two tenants"],
  ]);
  const { resources } = await api.json("review", { base: "main" });
  expect(resources.moved).toMatchObject([{ ref: { name: "cart" }, before: { wave: 1 }, after: { wave: 2 } }]);
  expect((await api.json("review", { base: "main", head: revisions[1].name })).resources.moved).toEqual([]);
  const { base, head } = await api.json("review/unit", { base: "main", id: SHOP });
  expect([base, head].map(({ unit }) => unit.waves.at(-1).wave)).toEqual([1, 2]);
});

it("a limited viewer gets nothing of the others from any route", async () => {
  const shop = apiClient({ engine }, [{ projects: ["shop"] }]);
  expect((await shop.json("estate")).units).toHaveLength(2);
  const other = "Application/argocd/zebra-app";
  const [{ id: node }] = (await api.json("unit", { id: other })).nodes;
  for (const { path, body } of ROUTES) {
    const response = await shop.get(path, { id: other, unit: other, node, q: "zebra", base: "main" });
    const changes = body === "text/event-stream" && changesOf(response);
    expect(changes ? JSON.stringify(await changes.next()) : await response.text(), path).not.toContain("zebra");
    if (changes) await changes.return();
  }
});

it("a recorded moment passes through the same door", async () => {
  const history = {
    replay: (at, _root, read) => read({ ...engine.latest().report, now: at }),
    notices: () => ["disk full"],
  };
  const shop = apiClient({ engine, history }, [{ projects: ["shop"] }]);
  expect(await shop.json("estate", { at: "1970-01-01T00:00:05Z" })).toMatchObject({ now: 5000, units: { length: 2 } });
  expect((await apiClient({ engine, history }).json("estate")).notices).toEqual(["disk full"]);
});
