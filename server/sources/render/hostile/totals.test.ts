/** Units that each keep to their own limits, and are too much together. The limits are lowered, to keep this cheap. */
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DiskShares } from "@/server/base/disk-shares";
import { LIMITS } from "@/server/base/limits";
import { troubleOf } from "@/e2e/support/render/hostile";
import {
  chart,
  commitFiles,
  repository,
  scratchFolder,
  testRenderer,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { serveFiles, serveGit } from "@/e2e/support/render/servers";

const TEXT = "x".repeat(10_000);
const many = (make) => Array.from({ length: 60 }, (_, index) => make(index));

function lower(limit, value) {
  const spy = vi.spyOn(LIMITS, limit, "get").mockReturnValue(value);
  onTestFinished(() => spy.mockRestore());
}

async function renderUnits(units, files, options = {}) {
  const folder = repository({ "units.yaml": units, ...files });
  const [rendering] = await testRenderer()({ folder, roots: [{ path: "units.yaml" }], ...options });
  return rendering.units;
}

const sharing = () =>
  renderUnits(
    many((index) => application(`a${index}`, "d")),
    { "d/a.yaml": configMap("a", { TEXT }) },
  );

function expectLaterUnread(units, cause) {
  expect(units[0]).toMatchObject({ manifests: [{}], unread: [] });
  expect(units.at(-1)).toMatchObject({ manifests: [], unread: [{ reason: expect.stringContaining(cause) }] });
  expect(units.flatMap(({ failures }) => failures)).toEqual([]);
}

it("leaves units unread once the estate has too many objects", async () => {
  lower("estateObjects", 10);
  expectLaterUnread(await sharing(), "over 10 objects");
});

it("leaves units unread once its manifests are too large, counting what they share once", async () => {
  lower("estateBytes", 5 * TEXT.length);
  expect((await sharing()).map(troubleOf).filter(Boolean)).toEqual([]);
  const files = Object.fromEntries(many((index) => [`d${index}/a.yaml`, configMap("a", { TEXT })]));
  expectLaterUnread(
    await renderUnits(
      many((index) => application(`a${index}`, `d${index}`)),
      files,
    ),
    "manifests come to over",
  );
});

it("admits no more units than the limit", async () => {
  lower("units", 10);
  const units = await renderUnits([application("root", "d")], {
    "d/a.yaml": many((index) => application(`a${index}`, "e")),
  });
  expect(units.map(troubleOf)).toEqual(["The estate has more than 10 units."]);
});

it("opens no more commits once the sources are too large", async () => {
  lower("fetchedBytes", TEXT.length);
  const root = scratchFolder();
  const { url, host } = await serveGit(root);
  const from = (name) => application(name, { repoURL: `${url}/${name}`, path: "d" });
  commitFiles(repository({}, join(root, "large")), { "d/a.yaml": from("later"), "text.txt": TEXT });
  commitFiles(repository({}, join(root, "later")), { "d/a.yaml": configMap("a") });
  expectLaterUnread(
    await renderUnits([from("large")], {}, { offline: false, allowedHosts: [host] }),
    "sources come to over",
  );
});

it("downloads no more once the sources are too large", async () => {
  lower("fetchedBytes", TEXT.length);
  const { url, host, requests } = await serveFiles({ "/a.yaml": `a: ${TEXT}`, "/b.yaml": "b: 1" });
  const source = { path: "c", helm: { valueFiles: [`${url}/a.yaml`, `${url}/b.yaml`] } };
  const [unit] = await renderUnits([application("a", source)], chart("c", "c"), {
    offline: false,
    allowedHosts: [host],
  });
  expect([troubleOf(unit), requests]).toEqual([expect.stringContaining("sources come to over"), ["/a.yaml"]]);
});

describe("with tenants", () => {
  const project = (name) => ({
    apiVersion: "argoproj.io/v1alpha1",
    kind: "AppProject",
    metadata: { name, namespace: "argocd" },
    spec: { sourceRepos: ["*"], destinations: [{ server: "*", namespace: "default" }] },
  });

  it.each([
    ["estateObjects", 4, "manifests of project hog"],
    ["estateBytes", 3 * TEXT.length, "manifests of project hog"],
    ["fetchedBytes", 3 * TEXT.length, "sources of project hog"],
    ["cloneBytes", 10 * TEXT.length, "sends over"],
  ])("one that floods %s leaves room for the next", async (limit, value, cause) => {
    lower(limit, value);
    const root = scratchFolder();
    const { url, host } = await serveGit(root);
    const noise = randomBytes(20 * TEXT.length).toString("base64");
    const flood = ["a", "b", "c", "d", "e"].map((name) => configMap(name, { TEXT, noise: name === "a" ? noise : "" }));
    commitFiles(repository({}, join(root, "hog")), { "d/a.yaml": flood });
    commitFiles(repository({}, join(root, "modest")), { "d/a.yaml": configMap("a") });
    const live = ["hog", "modest"]
      .flatMap((name) => [
        project(name),
        application(name, { repoURL: `${url}/${name}`, path: "d" }, { project: name }),
      ])
      .map((object) => ({ object, cluster: "in-cluster" }));
    const [{ units }] = await testRenderer()({
      live,
      offline: false,
      allowedHosts: [host],
      config: { hasTenants: true },
    });
    expect(units.map(troubleOf)).toEqual([expect.stringContaining(cause), ""]);
  });

  it("room on the disk is made at the cost of the tenant that has written most", async () => {
    lower("cacheBytes", 3 * TEXT.length);
    const names = ["modest", "hog-1", "hog-2", "hog-3", "hog-4"];
    const folder = writeFiles(scratchFolder(), Object.fromEntries(names.map((name) => [name, TEXT])));
    const disk = new DiskShares(folder);
    for (const name of names) await disk.note(join(folder, name), name.split("-")[0]);
    expect(names.filter((name) => existsSync(join(folder, name)))).toEqual(["modest", "hog-3", "hog-4"]);
  });
});
