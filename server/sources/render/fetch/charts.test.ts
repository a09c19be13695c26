import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import {
  chart,
  namesOf,
  renderSource,
  repository,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  unitNamed,
  writeFiles,
} from "@/e2e/support/render/repository";
import { kustomization } from "@/e2e/support/builders/flux";
import { configMap, object } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { chartIndex, ociFiles, serve, serveFiles, tarball } from "@/e2e/support/render/servers";

const ONLINE = { offline: false, allowedHosts: ["127.0.0.1"] };
const archive = () => tarball(chart("far", "far"));
const namesFrom = async (source) => namesOf(await renderSource(source, {}, ONLINE));

it("takes 2.0 for a range of a chart's versions, and for a mere tag of another artifact", async () => {
  const { host } = await serveFiles({
    ...ociFiles("org/far", "2.0.3", archive()),
    ...ociFiles(
      "org/plain",
      "2.0.3",
      tarball({ "a.yaml": configMap("a") }),
      "application/vnd.cncf.flux.config.v1+json",
    ),
  });
  expect(await namesFrom({ repoURL: `${host}/org`, chart: "far", targetRevision: "2.0" })).toEqual(["app-far"]);
  expect(await namesFrom({ repoURL: `oci://${host}/org/plain`, path: ".", targetRevision: "2.0" })).toEqual([]);
});

it("exchanges a stored identity token at the registry's token service", async () => {
  const files = ociFiles("org/far", "1.0.0", archive());
  const { host, url } = await serve(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const isGrant =
      `${form.get("grant_type")} ${form.get("refresh_token")} ${form.get("service")}` === "refresh_token id r";
    if (request.url === "/token" && isGrant) response.end(JSON.stringify({ access_token: "t" }));
    else if (request.headers.authorization === "Bearer t") response.end(files[request.url]);
    else response.writeHead(401, { "www-authenticate": `Bearer realm="${url}/token",service="r"` }).end();
  });
  const login = { auths: { [host]: { auth: btoa("0000:"), identitytoken: "id" } } };
  const folder = writeFiles(scratchFolder(), { "config.json": JSON.stringify(login) });
  stubEnvironment("HELM_REGISTRY_CONFIG", join(folder, "config.json"));
  expect(await namesFrom({ repoURL: `${host}/org`, chart: "far", targetRevision: "1.0.0" })).toEqual(["app-far"]);
});

it("reads an index with more lines than a manifest may have", async () => {
  const index = `${chartIndex("far", "far.tgz")}${"\n".repeat(2_500_000)}`;
  const { url } = await serveFiles({ "/index.yaml": index, "/far.tgz": archive() });
  expect(await namesFrom({ repoURL: url, chart: "far" })).toEqual(["app-far"]);
});

it("fetches from one host while many units wait for another", async () => {
  let resolve;
  const wasAsked = new Promise((settle) => (resolve = settle));
  const slow = await serve((_, response) => void wasAsked.then(() => response.writeHead(404).end()));
  const quick = await serve((_, response) => (resolve(), response.writeHead(404).end()));
  const units = [...Array(40).fill(slow.url), quick.url].map((repoURL, at) =>
    application(`a${at + 10}`, { repoURL, chart: `c${at}` }),
  );
  const [rendering] = await testRenderer()({ folder: repository({ "units.yaml": units }), ...ONLINE });
  expect(rendering.units.map(({ unread }) => unread[0].reason)).toEqual(
    units.map(() => expect.stringContaining("404")),
  );
});

it("follows an oci:// address in an index, and takes 2.x.x for a range of tags", async () => {
  const files = ociFiles("org/far", "2.0.3", archive());
  const { url, host } = await serveFiles(files);
  files["/index.yaml"] = chartIndex("far", `oci://${host}/org/far:2.0.3`, "2.0.3");
  expect(await namesFrom({ repoURL: url, chart: "far" })).toEqual(["app-far"]);
  expect(await namesFrom({ repoURL: `${host}/org`, chart: "far", targetRevision: "2.x.x" })).toEqual(["app-far"]);
});

it("picks an OCIRepository's tag by its filter and its layer by type, and drops what it ignores", async () => {
  const artifact = (tag, name) =>
    ociFiles("org/app", tag, tarball({ "a.yaml": configMap(name), "b.yaml": configMap("b") }));
  const [wanted, other] = [artifact("1.1.0-rc.1", "wanted"), artifact("1.2.0", "other")];
  const layerOf = (files) => JSON.parse(Object.values(files)[1]).layers[0];
  const { host } = await serveFiles({
    ...wanted,
    ...other,
    "/v2/org/app/tags/list": JSON.stringify({ tags: ["1.1.0-rc.1", "1.2.0"] }),
    "/v2/org/app/manifests/1.1.0-rc.1": JSON.stringify({
      layers: [layerOf(other), { ...layerOf(wanted), mediaType: "own" }],
    }),
  });
  const spec = {
    url: `oci://${host}/org/app`,
    ref: { semver: ">=1.0.0-0", semverFilter: "-rc" },
    layerSelector: { mediaType: "own" },
    ignore: "b.yaml",
  };
  const units = [
    object("source.toolkit.fluxcd.io/v1", "OCIRepository", "flux-system/far", { spec }),
    kustomization("app", { path: ".", sourceRef: { kind: "OCIRepository", name: "far" } }),
  ];
  const [rendering] = await testRenderer()({ folder: repository({ "clusters/prod/units.yaml": units }), ...ONLINE });
  expect(namesOf(unitNamed(rendering, "app"))).toEqual(["wanted"]);
});

it("tries a remote resource as a file before it takes it for a repository", async () => {
  const { url } = await serveFiles({ "/install/latest": JSON.stringify(configMap("installed")) });
  const files = { "k/kustomization.yaml": { resources: [`${url}/install/latest?namespace=x`] } };
  expect(namesOf(await renderSource("k", files, ONLINE))).toEqual(["installed"]);
});
