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
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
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
