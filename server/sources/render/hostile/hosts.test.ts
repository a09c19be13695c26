/** Whoever writes a manifest calls no host outside the allow-list. The other host is a second port on loopback. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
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
import { serve, serveFiles, serveGit } from "@/e2e/support/render/servers";
import { fluxUnit, troubleOf } from "@/e2e/support/render/hostile";

async function renderAllowing(allowedHosts, sources, files = {}) {
  const units = sources.map((source, index) => (source.kind ? source : application(`a${index}`, source)));
  const folder = repository({ "units.yaml": units, "README.md": "", ...files });
  const [rendering] = await testRenderer()({ folder, roots: [{ path: "units.yaml" }], offline: false, allowedHosts });
  return rendering.units.map(troubleOf);
}

const NOT_ALLOWED = expect.stringContaining("not among the allowed hosts");

it("refuses every kind of source on another host", async () => {
  const [allowed, other] = [await serveFiles({}), await serveFiles({})];
  const { url, host } = other;
  const plugin = (kind, fields) => JSON.stringify({ apiVersion: "builtin", kind, metadata: { name: "p" }, ...fields });
  const kustomizations = [
    { resources: [`${url}/a.yaml`] },
    { components: [`${url}/o/r//base`] },
    { crds: [`${url}/a.json`] },
    { patches: [{ path: `${url}/a.yaml` }] },
    { patchesStrategicMerge: [`${url}/a: b`] },
    { configMapGenerator: [{ name: "a", files: [`k=${url.toUpperCase()}/a`] }] },
    { transformers: [`${url}/a.yaml`] },
    { transformers: [plugin("PatchTransformer", { Path: `${url}/a.yaml` })] },
    { helmCharts: [{ name: "far", repo: url }] },
    { helmCharts: [{ name: "c", repo: url, additionalValuesFiles: [`${url}/values.yaml`] }] },
    { helmChartInflationGenerator: [{ chartName: "far", chartRepoUrl: url }] },
    { resources: [`git://${host}/o/r//base`] },
    { openapi: { path: `${url}/a.json` } },
    { configurations: [`${url}/a.yaml`] },
    { replacements: [{ path: `${url}/a.yaml` }] },
    { secretGenerator: [{ name: "a", envs: [`${url}/a.env`] }] },
  ];
  const sourceRef = (kind) => ({ kind, name: "far" });
  const git = { repoURL: `${url}/o/r`, directories: [{ path: "far/*" }] };
  const sources = [
    ...kustomizations.map((_, index) => `k${index}`),
    { repoURL: `${url}/o/r`, path: "far" },
    { repoURL: `http://${allowed.host}@${host}/o/r`, path: "far" },
    { repoURL: url, chart: "far" },
    { repoURL: `oci://${host}/o/r`, path: "far" },
    { path: "c", helm: { valueFiles: [`${url}/values.yaml`] } },
    { path: "c", helm: { fileParameters: [{ name: "a", path: `${url}/a.txt` }] } },
    [
      { path: "c", helm: { valueFiles: ["$far/far.yaml"] } },
      { repoURL: `${url}/o/r`, ref: "far" },
    ],
    "dependent",
    "dependent-on-oci",
    {
      ...application("set", ""),
      kind: "ApplicationSet",
      spec: { generators: [{ git }], template: application("a", "d") },
    },
    fluxUnit("Kustomization", "oci", { sourceRef: sourceRef("OCIRepository"), path: "far" }, "team"),
    fluxUnit("Kustomization", "git", { sourceRef: sourceRef("GitRepository"), path: "far" }, "team"),
    fluxUnit(
      "HelmRelease",
      "chart",
      { chart: { spec: { sourceRef: sourceRef("HelmRepository"), chart: "a" } } },
      "team",
    ),
  ];
  const fluxSources = Object.entries({
    GitRepository: url,
    HelmRepository: url,
    OCIRepository: `oci://${host}/o/r`,
  }).map(([kind, address]) => fluxUnit(kind, "far", { url: address }, "team"));
  const first = fluxUnit("Kustomization", "first", {
    sourceRef: { kind: "GitRepository", name: "flux-system" },
    path: "d",
  });
  const troubles = await renderAllowing([allowed.host], [first, ...sources, ...fluxSources], {
    ...Object.fromEntries(kustomizations.map((fields, index) => [`k${index}/kustomization.yaml`, fields])),
    ...chart("c", "c"),
    ...chart("dependent", "d", {}, { dependencies: [{ name: "far", repository: url }] }),
    ...chart("dependent-on-oci", "d", {}, { dependencies: [{ name: "far", repository: `oci://${host}/o` }] }),
    "d/a.yaml": configMap("a"),
  });
  expect(troubles).toEqual(["", ...sources.map(() => NOT_ALLOWED)]);
  expect(other.requests).toEqual([]);
});

it("lets neither Kustomize nor Helm fetch by itself", async () => {
  const other = await serveFiles({});
  const url = `${other.url}/a.yaml`;
  const builtIn = { apiVersion: "builtin", kind: "PatchTransformer", metadata: { name: "p" } };
  const schemas = [{ $id: url, $ref: "#/a" }, { properties: { a: { id: url, $ref: "#/b" } } }, { $schema: url }];
  await renderAllowing([], ["merged", ...schemas.map((_, index) => `c${index}`)], {
    "merged/kustomization.yaml": { transformers: [JSON.stringify({ ...builtIn, "<<": { path: url } })] },
    ...Object.assign(
      {},
      ...schemas.map((schema, index) => ({
        ...chart(`c${index}`, "c", { a: 1 }),
        [`c${index}/values.schema.json`]: JSON.stringify(schema),
      })),
    ),
  });
  expect(other.requests).toEqual([]);
});

it("follows no redirect, chart address or token service to another host", async () => {
  const other = await serveFiles({});
  const allowed = await serve((request, response) => {
    if (request.url === "/index.yaml")
      response.end(JSON.stringify({ entries: { far: [{ version: "1.0.0", urls: [`${other.url}/far.tgz`] }] } }));
    else if (request.url.startsWith("/v2/"))
      response.writeHead(401, { "www-authenticate": `Bearer realm="${other.url}/token"` }).end();
    else response.writeHead(302, { location: other.url + request.url }).end();
  });
  stubEnvironment("HELM_REGISTRY_CONFIG", join(scratchFolder(), "none"));
  stubEnvironment("DOCKER_CONFIG", scratchFolder());
  const sources = [
    { repoURL: allowed.url, chart: "far" },
    { repoURL: `oci://${allowed.host}/o/r`, path: "far" },
    { repoURL: `${allowed.url}/o/r`, path: "far" },
  ];
  expect(await renderAllowing([allowed.host], sources)).toEqual([NOT_ALLOWED, NOT_ALLOWED, NOT_ALLOWED]);
  expect(other.requests).toEqual([]);
});

it("fetches no submodule, and takes what lies in one for unknown", async () => {
  const [root, other] = [scratchFolder(), await serveFiles({})];
  const files = {
    ".gitmodules": ["far", "c/charts/far"]
      .map((path) => `[submodule "${path}"]\n\tpath = ${path}\n\turl = ${other.url}/far\n`)
      .join(""),
    "base/kustomization.yaml": { resources: ["../far/base"] },
    "patched/kustomization.yaml": { patches: [{ path: "../far/patch.yaml" }] },
    ...chart("c", "c", {}, { dependencies: [{ name: "far" }] }),
    ...chart("d", "d", {}, { dependencies: [{ name: "far", repository: "file://../far" }] }),
  };
  const folder = repository({}, join(root, "apps"));
  gitIn(folder, "update-index", "--add", "--cacheinfo", `160000,${commitFiles(folder, files)},far`);
  gitIn(folder, "commit", "--message=Add the submodule");
  const allowed = await serveGit(root);
  const paths = ["far", "base", "patched", "c", "d"];
  const sources = [...paths, ...paths.map((path) => ({ repoURL: `${allowed.url}/apps`, path }))];
  expect(await renderAllowing([allowed.host], sources, files)).toEqual(
    sources.map(() => expect.stringContaining("far is a Git submodule")),
  );
  const fromFlux = (name, recurseSubmodules) => [
    fluxUnit("GitRepository", name, { url: `${allowed.url}/apps`, recurseSubmodules }),
    fluxUnit("Kustomization", name, { sourceRef: { kind: "GitRepository", name }, path: "base" }),
  ];
  expect(await renderAllowing([allowed.host], [...fromFlux("with", true), ...fromFlux("without", false)])).toEqual([
    expect.stringContaining("far is a Git submodule"),
    expect.stringContaining("../far/base, which does not exist"),
  ]);
  expect(other.requests).toEqual([]);
});

it("follows no Git host that keeps its objects on another", async () => {
  const other = await serveFiles({});
  const allowed = await serveFiles({
    "/r/info/refs": `${"a".repeat(40)}\trefs/heads/main\n`,
    "/r/HEAD": "ref: refs/heads/main\n",
    "/r/objects/info/http-alternates": `${other.url}/r/objects\n`,
  });
  const [trouble] = await renderAllowing([allowed.host], [{ repoURL: `${allowed.url}/r`, path: "far" }]);
  expect(trouble).toContain("could not be fetched");
  expect(allowed.requests).toContain(`/r/objects/aa/${"a".repeat(38)}`);
  expect(other.requests).toEqual([]);
});

it("gives ssh no other host than the one that was allowed", async () => {
  const log = join(writeFiles(scratchFolder(), { log: "" }), "log");
  fakePrograms({ ssh: `[ "$1" = -G ] || echo "$@" >> ${log}; exit 1` });
  stubEnvironment("GIT_SSH_COMMAND", "ssh");
  const urls = [
    "ssh://127.0.0.1%2f@localhost/a",
    "ssh://localhost/a@[127.0.0.1]/b",
    "ssh://localhost/a%40%5b127.0.0.1%5d/b",
    "localhost:a@[127.0.0.1]:b",
    "ssh://git@localhost/my%20project/a",
  ];
  await renderAllowing(
    ["localhost"],
    urls.map((repoURL) => ({ repoURL, path: "far" })),
  );
  expect(readFileSync(log, "utf8")).toMatch(/^[^\n]* git@localhost git-upload-pack '\/my project\/a'\n$/);
});
