/** The API server's own record of each write bounds every time that the timeline tells. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { mainSyncOf } from "@/lib/features/history/outcome";
import { startEngine } from "@/server/engine/engine";
import { DEMO_REPOSITORY_URL, synced } from "@/server/features/demo/objects/application";
import { deployment } from "@/server/features/demo/objects/workloads";
import { inWave, widgetOperator } from "@/e2e/support/builders/manifests";
import { startControlPlane } from "@/e2e/support/cluster/control-plane";
import { condition, namespace, object } from "@/e2e/support/cluster/objects";
import { createRepository } from "@/e2e/support/browser/repository";
import { apiClient } from "@/e2e/support/http/api";
import { recordHistory } from "./open-history";

const UNIT = "Application/argocd/shop";
const TENANT = [{ projects: ["default"] }];
const NEXT_TENANT = [{ projects: ["next"] }];
const startedAt = Date.now() - 60_000;
const named = (name) => ({ name, namespace: "shop", at: startedAt });
const rbac = widgetOperator("shop").filter(({ kind }) => kind.startsWith("Cluster"));
const operator = (readyAt) => deployment({ ...named("widget-operator"), readyAt });
const widget = object("widgets.example.com/v1", "Widget", named("first"), {
  spec: {},
  status: { conditions: [condition("Ready", false, "Pending", startedAt)] },
});
const waves = [
  [0, [operator()]],
  [1, [widget]],
];
const shop = (more) => synced({ name: "shop", path: "shop", namespace: "shop", startedAt, waves, ...more })[0];

const repository = createRepository();
let plane, engine, history;

beforeAll(async () => {
  plane = await startControlPlane({ auditRules: [{ level: "Metadata", verbs: ["patch"] }] });
  await plane.installCrds([shop(), widget]);
  repository.save("shop/all.yaml", [
    ...rbac,
    { ...operator(), status: undefined },
    inWave(1, { ...widget, status: undefined }),
  ]);
  repository.commit("Add the shop");
  const unsynced = { ...shop(), status: undefined };
  await plane.apply([namespace("argocd", startedAt), namespace("shop", startedAt), unsynced]);
  const cacheDir = join(plane.auditFile, "../cache");
  const repos = { [DEMO_REPOSITORY_URL]: repository.folder };
  engine = await startEngine({ cluster: { kubeconfig: plane.kubeconfig }, repos, cacheDir, offline: true });
  await vi.waitUntil(() => engine.isReady(), 60_000);
  history = await recordHistory(engine, { history: join(cacheDir, "history.db") });
});
afterAll(async () => {
  await engine?.close();
  await history?.close();
  await plane?.stop();
  repository.remove();
});

const ask = (route, scope) => apiClient({ engine, history }, scope).json(route, { id: UNIT });
const syncsFor = async (scope) => (await ask("timeline", scope)).syncs;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

const writes = () =>
  readFileSync(plane.auditFile, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))
    .filter(({ stage }) => stage === "RequestReceived")
    .map(({ requestReceivedTimestamp }) => Date.parse(requestReceivedTimestamp));

/** Writes, waits until the newest record shows it, and gives the time of the first write by the audit log. */
async function step(objects, shows) {
  const earlier = writes().length;
  await plane.apply(objects);
  await eventually(async () => expect((await syncsFor())[0]).toMatchObject(shows));
  return writes()[earlier];
}

const aTime = expect.any(Number);

it("each time lies between the write that caused it and the next, though the operator flaps", async () => {
  await eventually(async () => expect((await ask("timeline")).earliest).toBeDefined());
  const ready = { ...widget, status: { conditions: [condition("Ready", true, "Reconciled", Date.now())] } };
  const began = await step([...rbac, operator(), shop({ halt: { wave: 0 } })], { waves: [{ appliedAt: aTime }, {}] });
  const went = await step([widget, shop({ halt: { wave: 1 } })], {
    overlaps: [{ from: aTime }],
    waves: [{ passedAt: aTime }, {}],
  });
  const blinked = await step([operator(Date.now())], { overlaps: [{ to: aTime }] });
  await step([operator()], { overlaps: [expect.not.objectContaining({ to: aTime })] });
  const recovered = await step([operator(Date.now())], { overlaps: [{ to: aTime }] });
  const served = await step([ready, shop({ finishedAt: Date.now() })], { phase: "succeeded", to: aTime });

  const [sync, ...others] = await syncsFor();
  const [first, second] = sync.waves;
  const stepOf = (time) =>
    Object.entries({ began, went, blinked, recovered, served }).findLast(([, at]) => at <= time)[0];
  expect(others).toEqual([]);
  expect([sync.from, first.appliedAt].map(stepOf)).toEqual(["began", "began"]);
  expect([first.passedAt, second.appliedAt, sync.overlaps[0].from].map(stepOf)).toEqual(["went", "went", "went"]);
  expect([first.readyAt, sync.overlaps[0].to].map(stepOf)).toEqual(["recovered", "recovered"]);
  expect([second.readyAt, sync.to].map(stepOf)).toEqual(["served", "served"]);

  // The finding takes its time from the API server, which keeps whole seconds.
  const { since } = (await ask("findings")).findings.find(({ rule }) => rule === "early-wave");
  expect(since).toBeGreaterThan(went - 1000);
  expect(since).toBeLessThanOrEqual(blinked);
});

it("a self-heal is not the main sync, and a name that passes to another tenant takes no past along", async () => {
  const [main] = await syncsFor();
  const healing = shop({ startedAt: Date.now(), finishedAt: Date.now() });
  healing.status.operationState.operation.sync.resources = [{ kind: "Widget", name: "first" }];
  await step([healing], { isPartial: true, to: aTime });
  expect(mainSyncOf(await syncsFor())).toEqual(main);

  await step([shop({ startedAt: Date.now() + 2000, halt: { wave: 0 } })], { phase: "running" });
  await plane.remove([healing]);
  await eventually(async () => expect((await syncsFor(TENANT))[0]).toMatchObject({ wasDeleted: true }));
  const kept = await syncsFor(TENANT);
  expect(kept).toMatchObject([{ waves: { length: 2 } }, {}, main]);

  const next = shop({ startedAt: Date.now() + 4000, halt: { wave: 0 } });
  await step([{ ...next, spec: { ...next.spec, project: "next" } }], { owner: { project: "next" } });
  expect(await syncsFor(TENANT)).toEqual(kept);
  expect(await syncsFor(NEXT_TENANT)).toMatchObject([{ owner: { project: "next" } }]);
  expect((await ask("syncs", NEXT_TENANT)).syncs).toHaveLength(1);
  expect((await ask("leaks", NEXT_TENANT)).gates).toEqual([]);
  expect((await ask("leaks", TENANT)).gates).toMatchObject([
    { leaks: 1, syncs: 2, cause: { name: "widget-operator" } },
  ]);
  expect((await syncsFor()).map(({ isFormer }) => isFormer)).toEqual([undefined, true, true, true]);
});
