import { readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  CANARY,
  chart,
  commitFiles,
  countCalls,
  fakePrograms,
  gitIn,
  namesOf,
  repository,
  scratchFolder,
  testRenderer,
  unitNamed,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const ESTATE = {
  "apps/all.yaml": [
    application("plain", "plain"),
    application("overlay", "k"),
    application("chart", { path: "c", helm: { valuesObject: { password: CANARY } } }),
  ],
  "plain/a.yaml": configMap("a"),
  "k/kustomization.yaml": { resources: ["../base"] },
  "base/kustomization.yaml": { resources: ["b.yaml"] },
  "base/b.yaml": configMap("b"),
  ...chart("c", "c"),
};

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name));

describe("the cache", () => {
  it("calls a renderer only for what an edit touches, and keeps the identity of the rest", async () => {
    const calls = countCalls();
    const [folder, cacheFolder] = [repository(ESTATE), scratchFolder()];
    const render = testRenderer({ cacheFolder });
    const [first] = await render({ folder });
    expect(calls()).toEqual(["helm", "kustomize"]);
    expect((await render({ folder }))[0]).toBe(first);
    expect(await testRenderer({ cacheFolder })({ folder })).toEqual([first]);
    expect(calls()).toEqual([]);

    writeFiles(folder, { "base/b.yaml": configMap("edited"), "base/README.md": "unread" });
    const [second] = await render({ folder });
    expect(calls()).toEqual(["kustomize"]);
    expect(second.units.map((unit, index) => unit === first.units[index])).toEqual([true, false, true]);
  });

  it("holds no value in the clear, and survives a write that was cut short", async () => {
    const [folder, cacheFolder] = [repository(ESTATE), scratchFolder()];
    const first = await testRenderer({ cacheFolder })({ folder });
    expect(filesIn(cacheFolder)).toHaveLength(2);
    for (const file of filesIn(cacheFolder)) {
      expect(readFileSync(file, "latin1")).not.toMatch(new RegExp(`${CANARY}|ConfigMap`));
      writeFiles("/", { [`${file}.killed.partial`]: "half" });
      truncateSync(file, 40);
    }
    expect(await testRenderer({ cacheFolder })({ folder })).toEqual(first);
  });
});

describe("options", () => {
  it("reads a revision and an overlay without touching the folder", async () => {
    const folder = repository({ "app.yaml": application("app", "d"), "d/a.yaml": configMap("old") });
    const old = commitFiles(folder, {});
    const head = commitFiles(folder, { "d/a.yaml": configMap("new") });
    const render = testRenderer();
    const [current] = await render({ folder });
    const [before] = await render({ folder, revision: "HEAD~1" });
    const [patched] = await render({
      folder,
      overlay: new Map([
        ["d/a.yaml", null],
        ["d/b.json", JSON.stringify(configMap("added"))],
      ]),
    });
    expect([before, current, patched].map(({ units }) => [namesOf(units[0]), units[0].revision])).toEqual([
      [["old"], old],
      [["new"], head],
      [["added"], head],
    ]);
    expect(current.repository).toMatchObject({ branch: "main", modified: false });
    expect((await render({ folder }))[0]).toBe(current);
    expect(gitIn(folder, "status", "--porcelain")).toBe("");
    await expect(render({ folder, revision: "--all" })).rejects.toThrow("has no revision --all");
  });

  it("adds live units that Git lacks, and takes generated Applications from the cluster", async () => {
    const set = { ...application("set", "d"), kind: "ApplicationSet", spec: { generators: [{ pullRequest: {} }] } };
    const generated = application("pr-1", "d");
    generated.metadata.ownerReferences = [{ kind: "ApplicationSet", name: "set" }];
    const folder = repository({ "apps/set.yaml": set, "d/a.yaml": configMap("a") });
    const live = (status) =>
      [generated, { ...application("root", "apps"), status }].map((object) => ({ object, cluster: "in-cluster" }));
    const render = testRenderer();
    const [rendering] = await render({ folder, live: live({}) });
    expect(rendering.units.map(({ ref, parent, unread }) => [ref.name, parent, unread])).toEqual([
      ["root", undefined, []],
      ["set", "Application/argocd/root", []],
      ["pr-1", "ApplicationSet/argocd/set", []],
    ]);
    expect((await render({ folder, live: live({ health: { status: "Healthy" } }) }))[0]).toBe(rendering);
  });

  it("reports progress, and stops when it is aborted", async () => {
    const folder = repository(ESTATE);
    const [seen, controller, render] = [[], new AbortController(), testRenderer()];
    await expect(
      render({ folder, signal: controller.signal, onProgress: () => controller.abort(new Error("enough")) }),
    ).rejects.toThrow("enough");
    const [rendering] = await render({ folder, onProgress: ({ done, total }) => seen.push(`${done}/${total}`) });
    expect(seen).toEqual(["1/3", "2/3", "3/3"]);
    expect(rendering.units.map(({ manifests }) => manifests.length)).toEqual([1, 1, 1]);
  });
});

it("has each unit once on a hub that deploys to itself by name", async () => {
  const root = application("root", "apps", { destination: { name: "hub", namespace: "argocd" } });
  const folder = repository({
    "root.yaml": root,
    "apps/all.yaml": [root, application("shop", "d")],
    "d/a.yaml": configMap("a"),
  });
  const [{ units }] = await testRenderer()({ folder, roots: [{ path: "root.yaml" }] });
  expect(units.map(({ ref }) => [ref.name, ref.cluster])).toEqual([
    ["root", undefined],
    ["shop", undefined],
  ]);
});

describe("faults", () => {
  it("gives up on a hung renderer, and goes on with the rest", async () => {
    const folder = repository({ ...ESTATE, "k/kustomization.yaml": "resources: [gone]" });
    fakePrograms({ helm: "sleep 600" });
    const [rendering] = await testRenderer({ timeoutMs: 100 })({ folder });
    expect(unitNamed(rendering, "chart").unread).toMatchObject([{ reason: "helm did not finish within 0.1 s." }]);
    expect(namesOf(unitNamed(rendering, "plain"))).toEqual(["a"]);
  });

  it("stops units that nest without end", async () => {
    const chain = Array.from({ length: 40 }, (_, depth) => [
      `d${depth}/app.yaml`,
      application(`a${depth}`, `d${depth + 1}`),
    ]);
    const [{ units }] = await testRenderer()({
      folder: repository(Object.fromEntries(chain)),
      roots: [{ path: "d0/app.yaml" }],
    });
    expect([units.length, units.at(-1).failures[0].message]).toEqual([33, "Units nest more than 32 deep."]);
  });

  it("lets no path or link leave the repository", async () => {
    const outside = writeFiles(scratchFolder(), { "secret.yaml": configMap(CANARY) });
    const secret = join(outside, "secret.yaml");
    const kustomizations = {
      resources: { resources: ["../../secret.yaml"] },
      files: { configMapGenerator: [{ name: "a", files: [`a=${secret}`] }] },
      patches: { patches: [{ path: "../link/a.yaml" }] },
    };
    const sources = [
      "..",
      outside,
      "link",
      "linked",
      "c",
      "jsonnet",
      { path: "v", helm: { valueFiles: ["../../secret.yaml"] } },
      ...Object.keys(kustomizations),
    ];
    const folder = repository(
      {
        "apps.yaml": [
          ...sources.map((source, index) => application(`a${index}`, source)),
          application("inside", "alias"),
        ],
        ...Object.fromEntries(
          Object.entries(kustomizations).map(([name, fields]) => [`${name}/kustomization.yaml`, fields]),
        ),
        ...chart("c", "c"),
        ...chart("v", "v"),
        "jsonnet/a.jsonnet": `importstr /* x */ '${secret}'`,
        "link/README.md": "",
        "plain/a.yaml": configMap("a"),
      },
      join(outside, "repo"),
    );
    for (const [link, target] of Object.entries({
      "link/a.yaml": "../../secret.yaml",
      linked: outside,
      "c/templates/x.yaml": secret,
      alias: "plain",
    }))
      symlinkSync(target, join(folder, link));
    const [{ units }] = await testRenderer()({ folder });
    expect(JSON.stringify(units)).not.toContain(CANARY);
    expect(units.slice(0, -1).map(({ failures }) => failures[0]?.message)).toEqual(
      sources.map(() => expect.stringContaining("leaves the repository")),
    );
    expect(namesOf(units.at(-1))).toEqual(["a"]);
  });
});
