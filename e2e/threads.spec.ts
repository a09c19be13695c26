import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { synced } from "@/server/features/demo/objects/application";
import { namespace, object } from "@/server/features/demo/objects/object";
import { startWavegate } from "./support/browser/wavegate";
import { startControlPlane } from "./support/cluster/control-plane";

const at = Date.now() - 3_600_000;
const custom = (kind, name, word) =>
  object("example.com/v1", kind, { name, namespace: "site", at }, { spec: { word }, status: {} });
const unit = (name, objects) =>
  synced({ name, path: name, namespace: "site", startedAt: at, waves: [[0, objects]] })[0];
const snails = Array.from({ length: 160 }, (_, index) => custom("Snail", `snail-${index}`, "a".repeat(60)));
const hare = (word) => custom("Hare", "hare", word);
const SCRIPTS = {
  // The pattern backtracks for a large part of a second on each real Snail.
  "resource.customizations.health.example.com_Snail": `
    if obj.spec ~= nil and obj.spec.word ~= nil then string.find(obj.spec.word, ".-.-.-.-b") end
    return { status = "Healthy" }`,
  "resource.customizations.useOpenLibs.example.com_Snail": "true",
  "resource.customizations.health.example.com_Hare": 'return { status = obj.spec and obj.spec.word or "Progressing" }',
};

let plane, wavegate, faults;
test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  faults = mkdtempSync(join(tmpdir(), "wavegate-faults-"));
  plane = await startControlPlane();
  await plane.installCrds([unit("slow", []), snails[0], hare("")]);
  const settings = object("v1", "ConfigMap", { name: "argocd-cm", namespace: "argocd", at }, { data: SCRIPTS });
  await plane.apply([namespace("argocd", at), namespace("site", at), settings]);
  await plane.apply([unit("slow", snails), unit("quick", [hare("")]), hare("Healthy")]);
  const preload = `--import=${pathToFileURL(resolve("e2e/support/cli/worker-faults.mjs"))}`;
  wavegate = await startWavegate(["serve", "--offline", "--kubeconfig", plane.kubeconfig], {
    env: { NODE_OPTIONS: preload, WORKER_FAULTS: faults },
  });
});
test.afterAll(async () => {
  await wavegate?.stop();
  await plane?.stop();
  rmSync(faults, { recursive: true });
});

const get = (path, signal = undefined) => fetch(`${wavegate.url}${path}`, { signal });
const json = async (route) => (await get(`/api/v1/${route}`)).json();
const beliefs = async (name) =>
  (await json(`unit?id=Application/argocd/${name}`)).nodes.map(({ believed }) => believed);
const begin = (fault) => writeFileSync(join(faults, fault), "");
const end = (fault) => rmSync(join(faults, fault));

async function expectAnswers(health) {
  expect((await get("/healthz")).status).toBe(200);
  await plane.apply([hare(health)]);
  await expect.poll(() => beliefs("quick")).toMatchObject([{ health, basis: "script" }]);
}

test("a slow script delays the verdicts on its own objects, and nothing else", async () => {
  // They come as events, since the first list would wait for a script that a quick machine runs briskly.
  await plane.apply(snails);
  await expectAnswers("Degraded");
  expect((await beliefs("slow")).some(({ basis }) => basis !== "script")).toBe(true);
  await expect.poll(async () => (await beliefs("slow")).map(({ basis }) => basis)).toContain("script");
});

test("a rehearsal holds up no viewer, and its queue has a bound", async () => {
  begin("hang job-worker");
  const abandoned = new AbortController();
  const statuses = [];
  for (let count = 0; count < 10; count++)
    get("/api/v1/rehearsal", abandoned.signal).then(
      ({ status }) => statuses.push(status),
      () => {},
    );
  await expect.poll(() => existsSync(join(faults, "hanging job-worker"))).toBe(true);
  await expectAnswers("Suspended");
  await expect.poll(() => statuses).toEqual([503]);
  expect(await json("rehearsal")).toEqual({ error: "Too many rehearsals are waiting. Try again in a moment." });

  // Aborting frees the places, and ends the thread that hangs: the next rehearsal starts another.
  end("hanging job-worker");
  abandoned.abort();
  const next = expect.poll(async () => (await get("/api/v1/rehearsal")).status, { timeout: 90_000 }).toBe(200);
  await expect.poll(() => existsSync(join(faults, "hanging job-worker"))).toBe(true);
  end("hang job-worker");
  await next;
});

test("when the history's thread dies, the view says so, and recording starts again", async () => {
  begin("fail archive-worker");
  await expect.poll(async () => (await json("estate")).notices.join()).toMatch(/history/i);
  end("fail archive-worker");
  await expectAnswers("Healthy");
  await expect.poll(async () => (await json("estate")).notices, { timeout: 60_000 }).toEqual([]);
  const { now } = await json("estate");
  await expect.poll(async () => (await get(`/api/v1/estate?at=${now}`)).status).toBe(200);
});

test("when the engine's thread dies, Wavegate says so and ends", async () => {
  begin("fail engine-worker");
  await expect.poll(wavegate.log).toContain("its engine has failed: Error: A fault for the test");
  await expect
    .poll(() =>
      get("/healthz").then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(false);
  expect(await wavegate.exited).toEqual([2, null]);
});
