import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "./support/browser/test";
import { CLI, startWavegate } from "./support/browser/wavegate";
import { configMap, object } from "./support/builders/manifests";
import { answerWithGit } from "./support/git/http-backend";
import { commitAll, initRepository, writeFiles } from "./support/git/repository";

const ORIGIN = "https://git.example.com/platform/gitops.git";

const application = (name, repoURL) =>
  object("argoproj.io/v1alpha1", "Application", name, {
    spec: {
      project: "default",
      source: { repoURL, path: name },
      destination: { server: "https://kubernetes.default.svc", namespace: "default" },
    },
  });

/** A Git host with one repository. Between `hang` and `resume`, it takes requests and answers none. */
async function gitHost(root, name) {
  let [held, resume] = [Promise.resolve(), () => {}];
  const server = createServer((request, response) => void held.then(() => answerWithGit(root, request, response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const folder = initRepository(join(root, name));
  return {
    url: `http://127.0.0.1:${server.address().port}/${name}`,
    commit: (resource) => commitAll(writeFiles(folder, { [`${name}/all.yaml`]: configMap(resource) })),
    hang: () => (held = new Promise((resolve) => (resume = resolve))),
    resume: () => resume(),
    close: () => server.close().closeAllConnections(),
  };
}

let root, quick, slow, server;

test.afterAll(async () => {
  await server?.stop();
  for (const host of [quick, slow]) host?.close();
  rmSync(root, { recursive: true, force: true });
});

test("a Git host that hangs delays only the unit that reads from it", async ({ page }) => {
  root = mkdtempSync(join(tmpdir(), "wavegate-slow-host-"));
  [quick, slow] = [await gitHost(root, "quick"), await gitHost(root, "slow")];
  quick.commit("from-quick");
  slow.commit("from-slow");
  slow.hang();
  const folder = writeFiles(initRepository(join(root, "gitops"), ORIGIN), {
    "apps/apps.yaml": [application("local", ORIGIN), application("quick", quick.url), application("slow", slow.url)],
    "local/all.yaml": configMap("before"),
  });
  const flags = (cache) => [folder, "--allow-host=127.0.0.1", `--cache-dir=${join(root, cache)}`];
  const env = { ...process.env, KUBECONFIG: join(root, "none") };
  const checking = promisify(execFile)(process.execPath, [CLI, "check", ...flags("other"), "--format=json"], { env });
  server = await startWavegate(["serve", ...flags("cache")]);

  const get = async (route) => (await fetch(`${server.url}/api/v1/${route}`)).json();
  const resourcesOf = async (name) =>
    (await get(`unit?id=Application/argocd/${name}`)).nodes.map(({ ref }) => ref.name);
  const shows = (name, resource) => expect.poll(() => resourcesOf(name)).toEqual([resource]);
  const unresolved = async () => (await get("estate")).unresolved;
  const waitsForSlow = [{ unit: { name: "slow" }, reason: expect.stringContaining("is still being fetched") }];

  await shows("quick", "from-quick");
  writeFiles(folder, { "local/all.yaml": configMap("saved") });
  await shows("local", "saved");
  expect(await unresolved()).toMatchObject(waitsForSlow);
  expect((await get("findings")).findings).toEqual([]);
  await page.goto(server.url);
  await expect(page.getByRole("button", { name: "1 not fully read" })).toBeVisible();

  slow.resume();
  await shows("slow", "from-slow");
  expect(await unresolved()).toEqual([]);
  // The one-shot command has waited all this while.
  expect(JSON.parse((await checking).stdout).unresolved).toEqual([]);

  await server.stop();
  slow.hang();
  slow.commit("pushed");
  server = await startWavegate(["serve", ...flags("cache")]);
  await shows("slow", "from-slow");
  await expect.poll(unresolved).toMatchObject(waitsForSlow);
  slow.resume();
  await shows("slow", "pushed");
  await expect.poll(unresolved).toEqual([]);
});
