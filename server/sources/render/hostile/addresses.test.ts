/**
 * With no allow-list. Every name is `localhost` and every address is on loopback, so a broken guard reaches nothing
 * else. The tests' resolver calls one of them public, and says that `localhost` has it; the system's says otherwise.
 */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { answerWithGit } from "@/e2e/support/git/http-backend";
import { findProgram } from "@/server/base/run-program";
import { troubleOf } from "@/e2e/support/render/hostile";
import {
  chart,
  commitFiles,
  fakePrograms,
  gitIn,
  repository,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { chartIndex, serve, serveFiles, serveGit, tarball } from "@/e2e/support/render/servers";

const PUBLIC = "127.0.0.2";
const resolver = {
  addressesOf: async () => [PUBLIC],
  classOf: (address) => (address === PUBLIC ? "public" : "private"),
};
const REFUSED = expect.stringMatching(/private address.*--allow-host/);

async function troublesOf(sources, { origin = "", live = [], timeoutMs = undefined } = {}) {
  const folder = repository({ "units.yaml": sources.map((source, index) => application(`a${index}`, source)) });
  if (origin) gitIn(folder, "remote", "set-url", "origin", origin);
  const options = { folder, roots: [{ path: "units.yaml" }], offline: false, live };
  const [{ units }] = await testRenderer({ resolver, timeoutMs })(options);
  return units.map(troubleOf);
}

function gitRoot() {
  const root = scratchFolder();
  for (const name of ["apps", "other"]) commitFiles(repository({}, join(root, name)), { "d/a.yaml": configMap("a") });
  return root;
}

const chartFiles = () => ({ "/index.yaml": chartIndex("far", "far.tgz"), "/far.tgz": tarball(chart("far", "far")) });
const gitSettings = (text) =>
  stubEnvironment("GIT_CONFIG_GLOBAL", join(writeFiles(scratchFolder(), { config: text }), "config"));

beforeEach(() => {
  for (const name of Object.keys(process.env).filter((name) => /_proxy$/i.test(name))) stubEnvironment(name, undefined);
  for (const name of ["HELM_CONFIG_HOME", "DOCKER_CONFIG"]) stubEnvironment(name, scratchFolder());
  gitSettings("");
});

it("calls a private host of the folder's own remote, and only the synced repositories of another", async () => {
  const [git, charts] = [await serveGit(gitRoot()), await serveFiles(chartFiles())];
  const sources = [
    { repoURL: `${git.url}/apps`, path: "d" },
    { repoURL: charts.url, chart: "far" },
    { repoURL: `${git.url}/other`, path: "d" },
    { repoURL: `${charts.url}/admin`, chart: "far" },
  ];
  expect(await troublesOf(sources)).toEqual(sources.map(() => REFUSED));
  expect([...git.requests, ...charts.requests]).toEqual([]);
  const live = sources.slice(0, 2).map((source, index) => ({
    object: { ...application(`a${index}`, source), status: { sync: { status: "Synced", comparedTo: { source } } } },
    cluster: "in-cluster",
  }));
  expect(await troublesOf(sources, { live })).toEqual(["", "", REFUSED, REFUSED]);
  expect(await troublesOf(sources.slice(0, 3), { origin: `${git.url}/own` })).toEqual(["", "", ""]);
});

// Other systems give loopback one address.
describe.runIf(process.platform === "linux")("a public host", () => {
  const servePublic = async (handle) => `localhost:${(await serve(handle, PUBLIC)).port}`;

  it("is called at the address that was checked, and Git follows a repository that moved", async () => {
    const [root, files] = [gitRoot(), chartFiles()];
    const host = await servePublic((request, response) => {
      if (request.url in files) response.end(files[request.url]);
      else if (!request.url.startsWith("/old/")) answerWithGit(root, request, response);
      else response.writeHead(301, { location: request.url.replace("old", "apps") }).end();
    });
    const sources = [
      { repoURL: `http://${host}`, chart: "far" },
      ...["apps", "old"].map((name) => ({ repoURL: `http://${host}/${name}`, path: "d" })),
    ];
    expect(await troublesOf(sources)).toEqual(["", "", ""]);
  });

  it("leads to no private one by a redirect, an index, a token service or insteadOf", async () => {
    const inside = await serveFiles({});
    const host = await servePublic(({ url }, response) => {
      if (url === "/index.yaml") response.end(chartIndex("far", `${inside.url}/far.tgz`));
      else if (url === "/oci/index.yaml") response.end(chartIndex("far", `oci://${inside.host}/far:1.0.0`));
      else if (!url.startsWith("/v2/")) response.writeHead(302, { location: inside.url + url }).end();
      else response.writeHead(401, { "www-authenticate": `Bearer realm="${inside.url}/token"` }).end();
    });
    gitSettings(`[url "${inside.url}/"]\ninsteadOf = http://${host}/rewritten/`);
    const sources = [
      ...["", "/oci", "/moved"].map((path) => ({ repoURL: `http://${host}${path}`, chart: "far" })),
      ...[`oci://${host}/o/r`, `http://${host}/o/r`, `http://${host}/rewritten/r`, `git://${inside.host}/r`].map(
        (repoURL) => ({ repoURL, path: "d" }),
      ),
    ];
    expect(await troublesOf(sources)).toEqual(sources.map(() => REFUSED));
    expect(inside.requests).toEqual([]);
  });

  it("is called at that address over git://, under its own name", async () => {
    let greeting = "";
    const daemon = createServer((socket) => socket.once("data", (data) => ((greeting = String(data)), socket.end())));
    await once(daemon.listen(0, PUBLIC), "listening");
    onTestFinished(() => void daemon.close());
    const host = `localhost:${daemon.address().port}`;
    await troublesOf([{ repoURL: `git://${host}/r`, path: "d" }]);
    expect(greeting).toContain(`git-upload-pack /r\0host=${host}\0`);
  });

  it("is called through the environment's proxy, which is asked for no private host", async () => {
    const asked = [];
    const proxy = createServer((socket) =>
      socket.once("data", (data) => {
        asked.push(String(data).split(" ")[1]);
        socket.end("HTTP/1.1 403 No\r\n\r\n");
      }),
    );
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    stubEnvironment("https_proxy", `http://127.0.0.1:${proxy.address().port}`);
    const { port } = await serveFiles({});
    const sources = ["localhost", "127.0.0.1"].flatMap((name) => [
      { repoURL: `https://${name}:${port}`, chart: "far" },
      { repoURL: `https://${name}:${port}/r`, path: "d" },
    ]);
    expect((await troublesOf(sources)).slice(2)).toEqual([REFUSED, REFUSED]);
    expect(asked).toEqual([`localhost:${port}`, `localhost:${port}`]);
  });
});

it.runIf(findProgram("ssh"))("checks what an alias of ssh stands for, and holds ssh to that address", async () => {
  const folder = writeFiles(scratchFolder(), {
    log: "",
    config: "Host outer\n  HostName localhost\n  Port 2222\nHost inner\n  HostName 127.0.0.1\n",
  });
  // The real ssh only reads its configuration.
  const script = `[ "$1" = -G ] && exec ${findProgram("ssh")} -F ${folder}/config "$@"; echo "$@" >> ${folder}/log; exit 1`;
  fakePrograms({ ssh: script });
  stubEnvironment("GIT_SSH_COMMAND", "ssh");
  const troubles = await troublesOf(["outer", "inner"].map((alias) => ({ repoURL: `git@${alias}:o/r`, path: "d" })));
  expect(troubles[1]).toEqual(REFUSED);
  expect(readFileSync(join(folder, "log"), "utf8")).toMatch(
    /^-o HostName=127.0.0.2 -o HostKeyAlias=\[localhost\]:2222 [^\n]*git@outer [^\n]*\n$/,
  );
});

it("waits for a silent host once, however many sources name it", async () => {
  const silent = await serve(() => undefined);
  const sources = Array.from({ length: 30 }, (_, at) => ({
    repoURL: `${silent.url}/r${at}`,
    ...(at % 2 ? { chart: "far" } : { path: "d" }),
  }));
  const troubles = await troublesOf(sources, { origin: `${silent.url}/own`, timeoutMs: 1000 });
  expect(troubles).toEqual(sources.map(() => expect.stringMatching(/timed out|in time|did not finish/)));
  expect(silent.requests.length).toBeLessThanOrEqual(6);
});
