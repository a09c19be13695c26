import { join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { apiClient } from "@/e2e/support/http/api";
import { commitFiles, repository, scratchFolder, writeFiles } from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { serve, serveGit } from "@/e2e/support/render/servers";
import { startEngine } from "./engine";

const UNIT = "Application/argocd/app";
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
const showing = (name, notices) => ({ loading: [], notices, detail: { nodes: [{ ref: { name } }] } });

afterEach(() => vi.useRealTimers());

/** Serves a cluster whose only unit names the repository. */
async function startOn(repoURL) {
  const folder = writeFiles(scratchFolder(), { "cluster.yaml": application("app", { repoURL, path: "d" }) });
  const snapshot = join(folder, "cluster.yaml");
  const engine = await startEngine({ snapshot, now: 0, cacheDir: join(folder, "cache"), allowHosts: ["127.0.0.1"] });
  onTestFinished(() => engine.close());
  const { json } = apiClient({ engine });
  const shown = async () => {
    const { loading, notices, units, unresolved } = await json("estate");
    const detail = { ...(await json("unit", { id: UNIT })), version: undefined };
    return { loading, notices, units, unresolved, detail };
  };
  return { engine, shown };
}

it("says what is stale while the Git host is down, and after a force-push equals a fresh start", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  const root = scratchFolder();
  const folder = repository({}, join(root, "apps"));
  commitFiles(folder, { "d/a.yaml": configMap("first") });
  const host = await serveGit(root);
  const repoURL = `${host.url}/apps`;
  const { shown } = await startOn(repoURL);
  await eventually(async () => expect(await shown()).toMatchObject(showing("first", [])));

  host.state.isDown = true;
  vi.advanceTimersByTime(31_000);
  const notice = `${repoURL} could not be fetched, so the manifests of 1 unit may be out of date.`;
  await eventually(async () => expect(await shown()).toMatchObject(showing("first", [notice])));

  commitFiles(folder, { "d/a.yaml": configMap("rewritten") }, "--amend");
  host.state.isDown = false;
  vi.advanceTimersByTime(31_000);
  await eventually(async () => expect(await shown()).toMatchObject(showing("rewritten", [])));
  const fresh = await startOn(repoURL);
  await eventually(async () => expect(await fresh.shown()).toEqual(await shown()));
});

it("keeps a unit's contents while its host hangs, says so, and catches up when it answers", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  const root = scratchFolder();
  const folder = repository({}, join(root, "apps"));
  commitFiles(folder, { "d/a.yaml": configMap("first") });
  const host = await serveGit(root);
  const { shown } = await startOn(`${host.url}/apps`);
  await eventually(async () => expect(await shown()).toMatchObject(showing("first", [])));

  let resume;
  host.state.held = new Promise((resolve) => (resume = resolve));
  commitFiles(folder, { "d/a.yaml": configMap("second") });
  const asked = host.requests.length;
  vi.advanceTimersByTime(31_000);
  await eventually(() => expect(host.requests.length).toBeGreaterThan(asked));
  vi.advanceTimersByTime(11_000);
  const notice = expect.stringContaining(`Fetching ${host.url}/apps is taking long`);
  await eventually(async () => expect(await shown()).toMatchObject(showing("first", [notice])));

  resume();
  await eventually(async () => expect(await shown()).toMatchObject(showing("second", [])));
});

it("shows the cluster's units while the Git host says nothing, and hangs up on it when it ends", async () => {
  let open = 0;
  const silent = await serve(({ socket }) => (open++, socket.on("close", () => open--)));
  const { engine, shown } = await startOn(`${silent.url}/apps`);
  await eventually(() => expect(open).toBe(1));
  const unresolved = [{ unit: { name: "app" }, reason: `${silent.url}/apps is still being fetched.` }];
  await eventually(async () => expect(await shown()).toMatchObject({ loading: [], units: [{ id: UNIT }], unresolved }));
  await engine.close();
  await vi.waitFor(() => expect(open).toBe(0), 15_000);
});
