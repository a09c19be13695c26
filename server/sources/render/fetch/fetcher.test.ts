import { createHash } from "node:crypto";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import {
  CANARY,
  chart,
  commitFiles,
  gitIn,
  namesOf,
  renderSource,
  repository,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  valuesOf,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { basic, serveFiles, serveGit, tarball } from "@/e2e/support/render/servers";
import { unpack } from "@/server/base/files/archive";

const ONLINE = { offline: false, allowedHosts: ["127.0.0.1"] };
const live = (...objects) => objects.map((object) => ({ object, cluster: "in-cluster" }));
const project = (pattern) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "AppProject",
  metadata: { name: "default" },
  spec: { sourceRepos: [pattern] },
});

async function remoteRepository(authorization = undefined) {
  const root = scratchFolder();
  const folder = repository({}, join(root, "team/apps"));
  const first = commitFiles(folder, {
    "d/a.yaml": configMap("first"),
    "base/kustomization.yaml": { resources: ["../d/a.yaml"] },
  });
  const server = await serveGit(root, authorization);
  const repoURL = `${server.url}/team/apps`;
  const render = testRenderer();
  const renderUnit = async (source = {}, status = undefined, options = {}, ...others) => {
    const object = { ...application("app", { repoURL, path: "d", ...source }), status };
    return (await render({ ...ONLINE, live: live(object, ...others), ...options }))[0].units[0];
  };
  return { folder, first, server, repoURL, renderUnit };
}

describe("Git repositories", () => {
  it("takes a version or a range among the tags that have the tagPrefix", async () => {
    const { folder, renderUnit } = await remoteRepository();
    gitIn(folder, "tag", "web/1.0.1");
    commitFiles(folder, { "d/a.yaml": configMap("second") });
    for (const tag of ["1.0.1", "1.0.2", "db/1.0.3"]) gitIn(folder, "tag", tag);
    for (const targetRevision of ["1.0.*", "1.0.1"])
      expect(namesOf(await renderUnit({ tagPrefix: "web/", targetRevision }))).toEqual(["first"]);
  });

  it("resolves branches, tags, ranges and commits", async () => {
    const { folder, first, repoURL, renderUnit } = await remoteRepository();
    gitIn(folder, "tag", "-a", "-m", "One", "v1.2.0");
    const second = commitFiles(folder, { "d/a.yaml": configMap("second") });
    const revisions = [];
    for (const targetRevision of [first.slice(0, 9), "HEAD", "main", "v1.2.0", "1.*", first])
      revisions.push((await renderUnit({ targetRevision })).revision);
    expect(revisions).toEqual([first, second, second, first, first, first]);
    expect((await renderUnit()).manifests[0].source).toEqual({ file: "d/a.yaml", line: 1, repository: repoURL });
    expect((await renderUnit({ targetRevision: "--upload-pack=x" })).unread[0].reason).toContain(
      "has no branch, tag or commit named",
    );
  });

  it("renders the commit that is being synced, and names the newer one", async () => {
    const { folder, first, renderUnit } = await remoteRepository();
    const second = commitFiles(folder, { "d/a.yaml": configMap("second") });
    const syncing = (revision) => ({
      sync: { revision: second },
      operationState: { phase: "Running", syncResult: { revision } },
    });
    expect(await renderUnit({}, syncing(first))).toMatchObject({ revision: first, newerRevision: second });
    expect(await renderUnit({}, syncing("f".repeat(40)))).toMatchObject({ revision: second, newerRevision: undefined });
  });

  it("says that its copy is stale while the host is down, and follows a force-push", async () => {
    const { folder, server, renderUnit } = await remoteRepository();
    await renderUnit();
    server.state.isDown = true;
    const stale = await renderUnit();
    expect([namesOf(stale), stale.unread[0].reason]).toEqual([
      ["first"],
      expect.stringMatching(/could not be fetched.*fetched earlier/),
    ]);
    const rewritten = commitFiles(folder, { "d/a.yaml": configMap("rewritten") }, "--amend");
    server.state.isDown = false;
    expect(await renderUnit()).toMatchObject({ revision: rewritten, unread: [] });
  });

  it("signs in with the user's credential helper, and never shows a password", async () => {
    const { repoURL, renderUnit } = await remoteRepository(basic(`me:${CANARY}`));
    const home = scratchFolder();
    stubEnvironment("GIT_CONFIG_GLOBAL", join(writeFiles(home, { config: "" }), "config"));
    const refused = await renderUnit({ repoURL: repoURL.replace("//", `//other:${CANARY}@`) });
    expect(refused.unread).toMatchObject([{ type: "git", name: repoURL, hint: `--repo ${repoURL}=PATH` }]);
    expect(JSON.stringify(refused.unread)).not.toContain(CANARY);
    writeFiles(home, { config: `[credential]\nhelper = "!f() { echo username=me; echo password=${CANARY}; }; f"` });
    expect(namesOf(await renderUnit())).toEqual(["first"]);
  });

  it("holds to the allowed hosts and to the project's repositories, cached or not", async () => {
    const { folder, server, renderUnit } = await remoteRepository();
    expect(namesOf(await renderUnit({}, {}, {}, project(`${server.url}/team/*`)))).toEqual(["first"]);
    server.requests.length = 0;
    const refused = [
      await renderUnit({}, {}, { allowedHosts: ["*.example.com"] }),
      await renderUnit({}, {}, {}, project(`${server.url}/other/*`)),
      await renderUnit({ repoURL: `file://${folder}` }),
    ];
    expect(refused.map(({ manifests, unread }) => [manifests, unread[0].reason])).toEqual(
      ["not among the allowed hosts", "does not permit", "is not an https, ssh or git URL"].map((cause) => [
        [],
        expect.stringContaining(cause),
      ]),
    );
    expect(server.requests).toEqual([]);
  });

  it("fetches a remote base and a remote file for Kustomize", async () => {
    const { repoURL } = await remoteRepository();
    const web = await serveFiles({ "/b.json": JSON.stringify(configMap("web")) });
    const unit = await renderSource(
      "k",
      { "k/kustomization.yaml": { resources: [`${repoURL}//base?ref=main`, `${web.url}/b.json`] } },
      ONLINE,
    );
    expect(namesOf(unit)).toEqual(["first", "web"]);
    expect(unit.manifests[0].source).toEqual({ file: "d/a.yaml", line: 1, repository: repoURL });
  });
});

describe("chart repositories", () => {
  const archive = (version) => tarball(chart("far", "far", { version }, { version }));
  const index = (url) =>
    JSON.stringify({
      entries: {
        far: ["1.0.0", "1.1.0", "2.0.0"].map((version) => ({ version, urls: [url ?? `far-${version}.tgz`] })),
      },
    });

  it("signs in as helm does, picks from a range, and keeps an exact version", async () => {
    const server = await serveFiles({ "/index.yaml": index(), "/far-1.1.0.tgz": archive("1.1.0") }, basic("me:pw"));
    const settings = writeFiles(scratchFolder(), {
      "repositories.yaml": { repositories: [{ name: "far", url: `${server.url}/`, username: "me", password: "pw" }] },
    });
    stubEnvironment("HELM_REPOSITORY_CONFIG", join(settings, "repositories.yaml"));
    const render = testRenderer();
    const version = async (targetRevision, options = {}) => {
      const [{ units }] = await render({
        ...ONLINE,
        live: live(application("app", { repoURL: server.url, chart: "far", targetRevision })),
        ...options,
      });
      return valuesOf(units[0].manifests[0]).version;
    };
    expect([await version(">=1.0.0, <2"), await version("1.1.0"), await version("1.1.0", { offline: true })]).toEqual([
      "1.1.0",
      "1.1.0",
      "1.1.0",
    ]);
    expect(server.requests).toHaveLength(4);

    const tenant = application("app", { repoURL: server.url, chart: "far", targetRevision: "1.1.0" });
    const [{ units }] = await render({ ...ONLINE, live: live(tenant, project("https://charts.example.com")) });
    expect(units[0]).toMatchObject({ manifests: [], unread: [{ reason: expect.stringContaining("status 401") }] });
  });

  it("follows no redirect to a host that is not allowed", async () => {
    const other = await serveFiles({ "/far.tgz": archive("1.0.0") });
    const server = await serveFiles({
      "/index.yaml": index("away"),
      "/away": (_, response) => response.writeHead(302, { location: `${other.url}/far.tgz` }).end(),
    });
    const source = { repoURL: server.url, chart: "far" };
    expect(
      (await renderSource(source, {}, { offline: false, allowedHosts: [server.host] })).unread[0].reason,
    ).toContain("not among the allowed hosts");
    expect(other.requests).toEqual([]);
    expect(namesOf(await renderSource(source, {}, ONLINE))).toEqual(["app-far"]);
  });

  it("pulls charts and manifests from an OCI registry with a token", async () => {
    const files = {
      "/token": (request, response) =>
        response.end(JSON.stringify({ token: request.headers.authorization === basic("me:pw") && "t" })),
    };
    const server = await serveFiles(files);
    const guarded = (body) => (request, response) =>
      request.headers.authorization === "Bearer t"
        ? response.end(body)
        : response.writeHead(401, { "www-authenticate": `Bearer realm="${server.url}/token",service="r"` }).end();
    for (const [name, layer] of Object.entries({
      far: archive("1.1.0"),
      plain: tarball({ "a.yaml": configMap("a") }),
    })) {
      const digest = `sha256:${createHash("sha256").update(layer).digest("hex")}`;
      files[`/v2/org/${name}/tags/list`] = guarded(JSON.stringify({ tags: ["1.1.0", "2.0.0"] }));
      files[`/v2/org/${name}/manifests/1.1.0`] = guarded(
        JSON.stringify({ layers: [{ mediaType: "application/vnd.oci.image.layer.v1.tar+gzip", digest }] }),
      );
      files[`/v2/org/${name}/blobs/${digest}`] = guarded(layer);
    }
    const settings = writeFiles(scratchFolder(), {
      "config.json": JSON.stringify({ auths: { [server.host]: { auth: btoa("me:pw") } } }),
    });
    stubEnvironment("HELM_REGISTRY_CONFIG", join(settings, "config.json"));
    const sources = [
      { repoURL: `${server.host}/org`, chart: "far", targetRevision: "1.x" },
      { repoURL: `oci://${server.host}/org/plain`, path: ".", targetRevision: "1.1.0" },
    ];
    expect(namesOf(await renderSource(sources, {}, ONLINE))).toEqual(["app-far", "a"]);
  });

  it("refuses an archive that unpacks too far", async () => {
    const bomb = Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(2 ** 20))));
    await expect(unpack(bomb, "bomb")).rejects.toThrow("100 MiB");
    await expect(unpack(gzipSync(bomb), "bomb")).rejects.toThrow("not a tar archive");
  });
});

it("takes a placeholder for the working folder's own URL", async () => {
  const files = { "d/a.yaml": configMap("a") };
  for (const repoURL of ["<REPO_URL>", "${HOST}/${NAME}", ""])
    expect(namesOf(await renderSource({ repoURL, path: "d" }, files))).toEqual(["a"]);
  expect(namesOf(await renderSource({ repoURL: "https://git.example.com/other", path: "d" }, files))).toEqual([]);
});

it.each([
  ["ssh://git@git.example.com:7999/team/apps.git", "https://git.example.com/scm/team/apps.git"],
  ["https://git.example.com/bitbucket/scm/TEAM/apps.git", "ssh://git@git.example.com/team/apps.git"],
  ["org@vs-ssh.visualstudio.com:v3/org/team/apps", "https://org.visualstudio.com/team/_git/apps"],
])("knows a clone of %s for %s", async (remote, repoURL) => {
  const folder = repository({ "app.yaml": application("app", { repoURL, path: "d" }), "d/a.yaml": configMap("a") });
  gitIn(folder, "remote", "set-url", "origin", remote);
  expect(namesOf((await testRenderer()({ folder }))[0].units[0])).toEqual(["a"]);
});
