import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { DEMO_REPOSITORY_URL, synced } from "@/server/features/demo/objects/application";
import { namespace, object } from "@/server/features/demo/objects/object";
import { deployment } from "@/server/features/demo/objects/workloads";
import { apiClient, changesOf } from "@/e2e/support/http/api";
import { startControlPlane } from "@/e2e/support/cluster/control-plane";
import { startEngine } from "./engine";
import { loadEstates } from "./load-estates";
import { writeTenants } from "@/e2e/support/builders/tenants";

const UNIT = "Application/argocd/site";
const at = Date.now() - 3_600_000;
const web = (readyAt) => deployment({ name: "web", namespace: "site", at, readyAt });
const gadget = object("example.com/v1", "Gadget", { name: "one", namespace: "site", at }, { spec: {} });
const site = (path, halt = undefined) =>
  synced({ name: "site", path, namespace: "site", startedAt: at, halt, waves: [[0, [web(at)]]] })[0];
const eventually = (check) => vi.waitFor(check, { timeout: 25_000, interval: 100 });

const tenants = writeTenants();
let plane, options, engine, api;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds([site(""), gadget]);
  await plane.apply([namespace("argocd", at), namespace("site", at), site("plain"), web(at), gadget]);
  tenants.write("plain/web.json", JSON.stringify({ ...web(at), status: undefined }));
  tenants.write("more/all.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: [web(at), gadget] }));
  const { repo, cacheDir } = tenants.gitOnly;
  options = {
    cluster: { kubeconfig: plane.kubeconfig },
    repos: { [DEMO_REPOSITORY_URL]: repo },
    cacheDir,
    offline: true,
  };
  engine = await startEngine(options);
  api = apiClient({ engine });
  await vi.waitUntil(() => engine.isReady(), 60_000);
});
afterAll(async () => {
  await engine?.close();
  await plane?.stop();
  tenants.remove();
});

const nodes = async () =>
  Object.fromEntries((await api.json("unit", { id: UNIT })).nodes.map((node) => [node.ref.name, node]));
const reads = () => plane.audit().filter(({ verb, resource }) => resource && verb !== "watch").length;

it("pushes a change to 200 viewers, who cost the API server nothing", async () => {
  expect((await nodes()).web.actual.state).toBe("ready");
  const before = reads();
  const viewers = await Promise.all(Array.from({ length: 200 }, () => api.get("/api/v1/events")));
  await plane.apply([web(undefined)]);
  for (const viewer of viewers)
    for await (const change of changesOf(viewer)) if (change.units.some(({ id }) => id === UNIT)) break;
  await eventually(async () => expect((await nodes()).web.actual.state).not.toBe("ready"));
  expect(reads()).toBe(before);
});

it("renders a unit again when its source changes, and reads the kinds that this names", async () => {
  await plane.apply([site("more")]);
  await eventually(async () => expect((await nodes()).one?.actual.state).toBe("ready"));
});

it("judges objects by a health script that appears in the cluster", async () => {
  const data = { "resource.customizations.health.example.com_Gadget": 'return { status = "Degraded" }' };
  await plane.apply([object("v1", "ConfigMap", { name: "argocd-cm", namespace: "argocd", at }, { data })]);
  await eventually(async () =>
    expect((await nodes()).one.believed).toMatchObject({ health: "Degraded", basis: "script" }),
  );
});

it("says when the cluster is lost, and afterwards equals a fresh start", async () => {
  const connection = async () => (await api.json("estate")).clusters[0].connection.state;
  await plane.stopApiServer();
  await eventually(async () => expect(await connection()).toBe("lost"));
  expect((await api.get("/readyz")).status).toBe(200);
  await expect(loadEstates(options)).rejects.toThrow(/^Cannot read the context "test": /);

  await plane.startApiServer();
  await plane.apply([web(at)]);
  await vi.waitFor(async () => expect((await nodes()).web.actual.state).toBe("ready"), 60_000);
  const [estate] = await loadEstates(options);
  const fresh = JSON.parse(JSON.stringify(view(analyze(estate), UNLIMITED).detail(UNIT)));
  await eventually(async () =>
    expect(await api.json("unit", { id: UNIT })).toEqual({ ...fresh, version: expect.any(Number) }),
  );
});
