import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { RenderInputError } from "../options";
import { chart, repository, testRenderer, unitNamed } from "@/e2e/support/render/repository";
import { configMap, REMOTE } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const outline = (renderings) =>
  Object.fromEntries(
    renderings.map(({ name, units }) => [
      name,
      units.map(({ ref, parent }) => (parent ? `${parent.split("/")[2]}>` : "") + ref.name),
    ]),
  );
const render = (files, options = {}) =>
  testRenderer()({ folder: repository({ "leaf/a.yaml": configMap("a"), ...files }), ...options });
const leaf = (name) => application(name, "leaf");

describe("finding roots", () => {
  it("starts at the unit that no other reaches, and joins what stands beside it", async () => {
    const files = {
      "apps/a.yaml": leaf("a"),
      "boot/root.yaml": application("root", "apps"),
      "extra/b.yaml": leaf("b"),
      "examples/c.yaml": leaf("c"),
    };
    expect(outline(await render(files))).toEqual({ ".": ["root", "b", "root>a"] });
  });

  it("does not loop on a root that manages itself, or on a cycle", async () => {
    expect(outline(await render({ "apps/a.yaml": leaf("a"), "apps/root.yaml": application("root", "apps") }))).toEqual({
      "apps/root.yaml": ["root", "root>a"],
    });
    expect(outline(await render({ "x/a.yaml": application("a", "y"), "y/b.yaml": application("b", "x") }))).toEqual({
      "x/a.yaml": ["a", "a>b"],
    });
  });

  it("keeps overlays apart", async () => {
    const overlay = { resources: ["../../base"] };
    const files = {
      "base/kustomization.yaml": { resources: ["a.yaml"] },
      "base/a.yaml": leaf("a"),
      "base/off.yaml": leaf("off"),
      "envs/dev/kustomization.yaml": overlay,
      "envs/prod/kustomization.yaml": overlay,
    };
    expect(outline(await render(files))).toEqual({ "envs/dev": ["a"], "envs/prod": ["a"] });
  });

  it("gives each environment what lies near it, and takes each name as a root", async () => {
    const files = {
      "dev/apps/a.yaml": leaf("a"),
      "dev/infra/b.yaml": leaf("b"),
      "prod/apps/a.yaml": leaf("a"),
      "prod/infra/b.yaml": leaf("b"),
      "prod/more/c.yaml": leaf("c"),
      "all/d.yaml": leaf("d"),
    };
    const found = outline(await render(files));
    expect(Object.values(found)).toEqual([
      ["a", "b", "d"],
      ["a", "b", "c", "d"],
    ]);
    for (const [path, units] of Object.entries(found))
      expect(outline(await render(files, { roots: [{ path }] }))).toEqual({ [path]: units });
    expect(outline(await render(files, { roots: [{ path: "prod" }] }))).toEqual({ prod: ["a", "b", "c"] });
  });

  it("takes what a kustomization comments out for switched off, broken or not", async () => {
    const files = {
      "k/kustomization.yaml": "resources:\n- apps/a.yaml\n#- apps/b.yaml\n  # - apps/c.yaml # later\n",
      "k/apps/a.yaml": leaf("a"),
      "k/apps/b.yaml": leaf("b"),
      "k/apps/c.yaml": "kind: Application\n\tmetadata: [",
    };
    const renderings = await render(files);
    expect([outline(renderings), renderings[0].failures]).toEqual([{ k: ["a"] }, []]);
  });

  it("takes no settings from examples that the root is no part of", async () => {
    const settings = configMap("argocd-cm", { a: "1" });
    const files = { "a.yaml": leaf("a"), "tests/cm.yaml": settings, ".install/cm.yaml": settings };
    expect((await render(files))[0].settings.map(({ source }) => source.file)).toEqual([".install/cm.yaml"]);
  });

  it("asks for values when a chart makes no unit without them, and takes them", async () => {
    const files = {
      ...chart("c", "c"),
      "c/templates/values.yaml": `{{ if .Values.on }}${JSON.stringify(leaf("{{ .Release.Name }}-{{ .Values.name }}"))}{{ end }}`,
      "site.yaml": "name: x",
    };
    expect((await render(files))[0].unread).toMatchObject([{ hint: "--root c --values FILE" }]);
    expect(Object.keys(outline(await render(files, { roots: [{ path: ".", set: ["on=true"] }] })))).toEqual(["c"]);
    await expect(render({}, { roots: [{ path: ".", set: ["on=true"] }] })).rejects.toThrow("a root that is a chart");
    const config = { roots: [{ name: "site", path: "c", values: ["site.yaml"], releaseName: "r" }] };
    expect(outline(await render(files, { config, roots: [{ path: "site", set: ["on=true"] }] }))).toEqual({
      site: ["r-x"],
    });
  });

  it("names the roots that exist when one does not", async () => {
    const failure = render({ "a.yaml": leaf("a") }, { roots: [{ path: "typo" }] });
    await expect(failure).rejects.toThrow(new RenderInputError("The root typo does not exist. These do: a.yaml."));
    await expect(render({}, { config: { roots: [{ path: ".", values: ["../x.yaml"] }] } })).rejects.toThrow(
      "outside the repository",
    );
  });

  it("reports a broken unit file, and no other broken file", async () => {
    const [{ failures }] = await render({
      "a.yaml": leaf("a"),
      "b.yaml": "kind: Application\n  x: y",
      "c.yaml": "a: b: c",
    });
    expect(failures).toMatchObject([{ source: { file: "b.yaml", line: 2 } }]);
  });

  it("looks only in the subfolder that it is given, and names files from the top", async () => {
    const folder = join(
      repository({ "team/a.yaml": leaf("a"), "other/b.yaml": leaf("b"), "leaf/a.yaml": configMap("a") }),
      "team",
    );
    const [rendering] = await testRenderer()({ folder });
    expect(rendering.units).toMatchObject([
      { definition: { source: { file: "team/a.yaml" } }, manifests: [{ source: { file: "leaf/a.yaml" } }] },
    ]);
  });

  it("says so when a folder holds no unit, and finds no fault in its other files", async () => {
    const [rendering] = await render({ "package.json": "{}" });
    expect(rendering).toMatchObject({ units: [], failures: [], unread: [{ hint: expect.stringContaining("--root") }] });
  });

  it("takes the Flux units that a bootstrap root does not reach for switched off", async () => {
    const kustomization = (name, path) => ({
      apiVersion: "kustomize.toolkit.fluxcd.io/v1",
      kind: "Kustomization",
      metadata: { name, namespace: "flux-system" },
      spec: { path, sourceRef: { kind: "GitRepository", name: "flux-system" } },
    });
    const found = await render({
      "clusters/prod/flux-system/gotk-sync.yaml": kustomization("flux-system", "./clusters/prod"),
      "clusters/prod/on.yaml": kustomization("on", "./leaf"),
      "spare/off.yaml": kustomization("off", "./leaf"),
    });
    expect(outline(found)).toEqual({ "clusters/prod": ["flux-system", "flux-system>on"] });
  });

  it("shows manifests that no unit holds as one Application", async () => {
    expect((await render({}, { roots: [{ path: "leaf" }] }))[0].units).toMatchObject([
      { ref: { name: "leaf" }, manifests: [{ object: { kind: "ConfigMap" } }] },
    ]);
  });
});

describe("settings", () => {
  it("are found wherever they are", async () => {
    const [rendering] = await render({
      "a.yaml": leaf("a"),
      "install/params.yaml": [configMap("argocd-cmd-params-cm"), configMap("argocd-cm-notes")],
      "install/kustomization.yaml": {
        configMapGenerator: [{ name: "argocd-cm", literals: ["a=1"] }],
        patches: [{ target: { name: "argocd-cm" }, patch: "- {op: add, path: /data/b, value: '2'}" }],
      },
      "install/values.yaml": { "argo-cd": { configs: { cm: { c: "3" } } } },
    });
    expect(rendering.settings.map(({ object }) => [object.metadata.name, object.data])).toEqual([
      ["argocd-cm", { a: "1", b: "2" }],
      ["argocd-cmd-params-cm", undefined],
    ]);
    expect(rendering.settingCharts).toMatchObject([{ values: { configs: { cm: { c: "3" } } } }]);
  });

  it("register clusters, for generators and for the refs of children", async () => {
    const labels = { "argocd.argoproj.io/secret-type": "cluster", env: "edge" };
    const template = application("{{name}}", "child", { destination: { server: "{{server}}", namespace: "gitops" } });
    const [rendering] = await render({
      "edge.yaml": {
        apiVersion: "v1",
        kind: "Secret",
        metadata: { name: "s", labels },
        stringData: { name: "edge", server: "https://edge.example.com" },
      },
      "set.yaml": {
        ...template,
        kind: "ApplicationSet",
        metadata: { name: "set" },
        spec: {
          generators: [
            {
              matrix: {
                generators: [
                  { clusters: { selector: { matchLabels: { env: "edge" } } } },
                  { git: { repoURL: REMOTE, directories: [{ path: "ch*" }] } },
                ],
              },
            },
          ],
          template,
        },
      },
      "child/c.yaml": { ...leaf("c"), metadata: { name: "c" } },
    });
    expect(rendering.clusters).toMatchObject([{ name: "edge", server: "https://edge.example.com" }]);
    expect(unitNamed(rendering, "edge")).toMatchObject({
      parent: "ApplicationSet/argocd/set",
      definition: { source: { file: "set.yaml", generated: true } },
    });
    expect(unitNamed(rendering, "c").ref).toMatchObject({ namespace: "gitops", cluster: "edge" });
  });
});
