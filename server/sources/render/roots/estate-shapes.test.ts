import { describe, expect, it } from "vitest";
import { repository, testRenderer, unitNamed } from "@/e2e/support/render/repository";
import { configMap, REMOTE } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const render = (files, options = {}) =>
  testRenderer()({ folder: repository({ "leaf/a.yaml": configMap("a"), ...files }), ...options });
const names = (renderings) => renderings.map(({ name }) => name);
const leaf = (name) => application(name, "leaf");
const kustomization = (name, spec) => ({
  apiVersion: "kustomize.toolkit.fluxcd.io/v1",
  kind: "Kustomization",
  metadata: { name, namespace: "flux-system" },
  spec: { sourceRef: { kind: "GitRepository", name: "estate" }, ...spec },
});

describe("Flux roots", () => {
  const pointedAt = (value) => [
    { target: { name: "sync" }, patch: JSON.stringify([{ op: "add", path: "/spec/path", value }]) },
  ];
  it.each([
    ["a patch", undefined, pointedAt],
    ["a variable", "./sites/${SITE}", () => []],
  ])("are the overlays that point a shared sync object at themselves by %s", async (_, path, patches) => {
    const overlay = (site) => ({ resources: ["../base"], patches: patches(`./sites/${site}`) });
    const found = await render({
      "sites/base/kustomization.yaml": { resources: ["gotk-sync.yaml"] },
      "sites/base/gotk-sync.yaml": kustomization("sync", { path }),
      "sites/east/kustomization.yaml": overlay("east"),
      "sites/west/kustomization.yaml": overlay("west"),
      "spare/kustomization.yaml": { resources: ["unit.yaml", "gone.yaml"] },
      "spare/unit.yaml": kustomization("spare", { path: "./leaf" }),
    });
    expect(names(found)).toEqual(["sites/east", "sites/west"]);
    expect(found[0]).toMatchObject({
      failures: [],
      units: [{ definition: { object: { spec: { path: "./sites/east" } } } }],
    });
  });

  it("take a source that nothing defines for this repository if all its paths are here, and say so", async () => {
    const withPaths = async (...paths) =>
      (await render({ "clusters/a/units.yaml": paths.map((path, at) => kustomization(`u${at}`, { path })) }))[0];
    const fitting = await withPaths("./leaf", "../leaf");
    expect(unitNamed(fitting, "u1").manifests).toHaveLength(1);
    expect(fitting.assumptions).toContainEqual(expect.stringMatching(/estate .*taken to be this repository/));
    expect(unitNamed(await withPaths("./leaf", "./elsewhere"), "u0").manifests).toEqual([]);
  });

  it("know the source that a FluxInstance describes, whether found or named", async () => {
    const files = {
      "operator/values.yaml": { instance: { sync: { name: "estate", url: REMOTE, path: "entry" } } },
      "entry/units.yaml": kustomization("typo", { path: "./laef" }),
    };
    for (const options of [{}, { roots: [{ path: "entry" }] }])
      expect(unitNamed((await render(files, options))[0], "typo").failures).toHaveLength(1);
  });

  it("are built as leniently as Flux builds them", async () => {
    const [rendering] = await render({
      "clusters/a/units.yaml": ["tagged", "unquoted"].map((name) => kustomization(name, { path: name })),
      "tagged/kustomization.yaml": { resources: ["a.yaml"], images: [{ name: "a", newTag: 17 }], stray: "x" },
      "tagged/a.yaml": configMap("a"),
      "unquoted/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a, annotations: { port: 80 } }\n---\n{}\n",
    });
    for (const name of ["tagged", "unquoted"])
      expect(unitNamed(rendering, name)).toMatchObject({
        failures: [],
        manifests: [{ object: { kind: "ConfigMap" } }],
      });
  });
});

describe("Argo CD roots", () => {
  it("are no patches, values files or leftovers", async () => {
    const [rendering, ...others] = await render({
      "root.yaml": application("root", "apps/live"),
      "apps/live/a.yaml": leaf("a"),
      "apps/old/b.yaml": application("b", "gone"),
      "patches/a.yaml": { ...leaf("a"), spec: { project: "other" } },
      "helm/values.yaml": "watched:\n  - kind: Application\n",
    });
    expect([others, rendering.failures, rendering.units.map(({ ref }) => ref.name)]).toEqual([[], [], ["root", "a"]]);
    expect(rendering.assumptions).toEqual([expect.stringContaining("apps/old/b.yaml")]);
  });

  it("fail for a broken overlay beside them, but not for one elsewhere", async () => {
    const [{ failures, unread }] = await render({
      "base/kustomization.yaml": { resources: ["a.yaml"] },
      "base/a.yaml": leaf("a"),
      "envs/dev/kustomization.yaml": { resources: ["../../base"] },
      "envs/prod/kustomization.yaml": { resources: ["../../base", "gone.yaml"] },
      "attic/old/kustomization.yaml": { resources: ["../../base", "gone.yaml"] },
    });
    expect([failures, unread]).toMatchObject([
      [{ source: { file: "envs/prod/kustomization.yaml" } }],
      [{ name: "attic/old" }],
    ]);
  });

  it("take no settings from another alternative when one is named", async () => {
    const files = {
      "dev.yaml": application("root", "leaf"),
      "prod.yaml": application("root", "prod"),
      "prod/cm.yaml": configMap("argocd-cm", { a: "1" }),
    };
    const [found] = await render(files);
    const [named] = await render(files, { roots: [{ path: "dev.yaml" }] });
    expect([named.settings, named.bootstrapSigns]).toEqual([[], found.bootstrapSigns]);
  });
});

it("passes over demos, examples and templates, but not an app that is called demo", async () => {
  const others = ["demo/a.yaml", "apps/example.yaml", "apps/b.example.yaml", "_template/c.yaml"];
  const files = Object.fromEntries(others.map((file, index) => [file, application(`other-${index}`, "gone")]));
  const [{ units }] = await render({ ...files, "apps/demo/app.yaml": leaf("demo") });
  expect(units.map(({ ref }) => ref.name)).toEqual(["demo"]);
});

it("a root that does not build is an error, its children are judged, and its leftovers are not", async () => {
  const [{ units, failures, assumptions }] = await render({
    "cd/kustomization.yaml": { resources: ["parents/services.yaml", "parents/gone.yaml"] },
    "cd/parents/services.yaml": application("services", "cd/services"),
    "cd/services/kustomization.yaml": { resources: ["shop.yaml"] },
    "cd/services/shop.yaml": leaf("shop"),
    "cd/services/old/wiki.yaml": application("wiki", "removed"),
  });
  expect(failures).toMatchObject([{ source: { file: "cd/kustomization.yaml" } }]);
  expect(units.map(({ ref }) => ref.name)).toEqual(["shop"]);
  expect(assumptions.join()).toContain("cd/services/old/wiki.yaml");
});
