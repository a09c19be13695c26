import { describe, expect, it } from "vitest";
import { CANARY, chart, namesOf, renderSource, valuesOf } from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { serveFiles } from "@/e2e/support/render/servers";
import { parseRemoteBase } from "@/server/sources/render/parse/kustomize-references";

const WAVE = "argocd.argoproj.io/sync-wave";
const deployment = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: { template: { spec: { containers: [{ name: "c", image: "web:1" }] } } },
};

describe("Kustomize sources", () => {
  it("tells a chart the Application's version and APIs, and leaves its namespaces alone", async () => {
    const named = (name, namespace) =>
      `{apiVersion: v1, kind: ConfigMap, metadata: {name: "${name}", namespace: "${namespace}"}}`;
    const kustomize = { kubeVersion: "1.29.0", apiVersions: ["a.io/v1"] };
    const unit = await renderSource(
      { path: "k", kustomize },
      {
        ...chart("k/charts/c", "c"),
        "k/charts/c/templates/values.yaml": [
          named("v{{ .Capabilities.KubeVersion.Minor }}", "kube-system"),
          named("{{ .Capabilities.APIVersions.Has `a.io/v1` }}", "{{ .Release.Namespace }}"),
        ].join("\n---\n"),
        "k/kustomization.yaml": { namespace: "shop", helmCharts: [{ name: "c", kubeVersion: "1.20.0" }] },
      },
    );
    expect(unit.manifests.map(({ object }) => object.metadata)).toEqual([
      { name: "v29", namespace: "kube-system" },
      { name: "true", namespace: "shop" },
    ]);
  });

  it("refuses a kustomization that lists nothing, unless its list is written as empty", async () => {
    const failures = async (text) => (await renderSource("k", { "k/kustomization.yaml": text })).failures;
    expect(await failures("kind: Kustomization\nresources:\n# - a.yaml")).toMatchObject([
      { message: expect.stringContaining("is empty") },
    ]);
    expect(await failures("resources: []")).toEqual([]);
  });

  it("applies the Application's options, and keeps each object's file and line", async () => {
    const kustomize = {
      namePrefix: "p-",
      namespace: "shop",
      images: ["web=registry:5000/web:2"],
      replicas: [{ name: "web", count: 3 }],
      commonAnnotations: { [WAVE]: "3" },
      components: ["../extra"],
    };
    const unit = await renderSource(
      { path: "prod", kustomize },
      {
        "base/kustomization.yaml": { resources: ["all.yaml"] },
        "base/all.yaml": [configMap("a"), configMap("ab"), deployment],
        "extra/kustomization.yml": {
          apiVersion: "kustomize.config.k8s.io/v1alpha1",
          kind: "Component",
          configMapGenerator: [{ name: "made", files: ["../note.txt"] }],
        },
        "note.txt": "text",
        "prod/kustomization.yaml": Buffer.from("\uFEFFbases:\r\n- ../base\r\n", "utf16le"),
      },
    );
    expect(unit.failures).toEqual([]);
    expect(unit.manifests.map(({ source }) => source)).toEqual([
      { file: "base/all.yaml", line: 1 },
      { file: "base/all.yaml", line: 6 },
      { file: "extra/kustomization.yml", generated: true },
      { file: "base/all.yaml", line: 11 },
    ]);
    expect(unit.manifests[2].object.data).toEqual({ "note.txt": "text" });
    expect(unit.manifests[3].object.metadata).toEqual({
      name: "p-web",
      namespace: "shop",
      annotations: { [WAVE]: "3" },
    });
    expect(unit.manifests[3].object.spec).toMatchObject({
      replicas: 3,
      template: { spec: { containers: [{ image: "registry:5000/web:2" }] } },
    });
  });

  it("keeps the local resources around remote parts, and calls nobody while offline", async () => {
    const server = await serveFiles({});
    const unit = await renderSource("k", {
      "k/kustomization.yaml": {
        namespace: "ops",
        commonAnnotations: { [WAVE]: "-1" },
        Resources: [`${server.url}/org/repo//base?ref=v1`, `${server.url}/install.yaml`, "local.yaml"],
        patchesStrategicMerge: ["patch.yaml"],
        replicas: [{ name: "web", count: 1 }],
        replacements: [
          {
            source: { kind: "Service", name: "far" },
            targets: [{ select: { kind: "ConfigMap" }, fieldPaths: ["data.a"] }],
          },
        ],
        configMapGenerator: [
          { name: "argocd-cm", behavior: "merge", literals: ["a=b"], files: [`${server.url}/dashboard.json`] },
        ],
        transformers: [
          JSON.stringify({
            apiVersion: "builtin",
            kind: "PatchTransformer",
            metadata: { name: "t" },
            PATH: `${server.url}/patch.yaml`,
          }),
        ],
        helmCharts: [{ name: "far", repo: server.url, valuesFile: "values.yaml", valuesInline: { b: 2 } }],
      },
      "k/local.yaml": configMap("local"),
      "k/patch.yaml": [deployment, configMap("local", { patched: "yes" })],
      "k/values.yaml": { a: 1, b: 1 },
    });
    expect(server.requests).toEqual([]);
    expect(unit.failures).toEqual([]);
    expect(namesOf(unit)).toEqual(["argocd-cm", "local"]);
    expect(unit.manifests[1].object.data).toEqual({ patched: "yes" });
    expect(unit.unread.map(({ type }) => type).sort()).toEqual(["chart", "git", "url", "url", "url"]);
    expect(unit.unread.find(({ type }) => type === "chart")).toMatchObject({
      values: { a: 1, b: 2 },
      skipsCrds: true,
      namespace: "ops",
      annotations: { [WAVE]: "-1" },
    });
  });

  it("builds a kustomization that is left with nothing", async () => {
    const unit = await renderSource("k", {
      "k/kustomization.yaml": { resources: ["../inner"] },
      "inner/kustomization.yaml": { resources: ["github.com/org/repo/base"] },
    });
    expect(unit).toMatchObject({
      manifests: [],
      failures: [],
      unread: [{ hint: "--repo https://github.com/org/repo=PATH" }],
    });
  });

  it("renders a local chart, and plugin configurations that a folder makes", async () => {
    const unit = await renderSource("k", {
      "k/kustomization.yaml": {
        helmCharts: [{ name: "c", releaseName: "r", valuesInline: { a: 1 } }],
        transformers: ["../t"],
        generators: ["ksops.yaml"],
      },
      "k/ksops.yaml": { apiVersion: "viaduct.ai/v1", kind: "ksops", metadata: { name: "s" } },
      "t/kustomization.yaml": { resources: ["prefix.yaml"] },
      "t/prefix.yaml": {
        apiVersion: "builtin",
        kind: "PrefixTransformer",
        metadata: { name: "t" },
        prefix: "p-",
        fieldSpecs: [{ path: "metadata/name" }],
      },
      ...chart("k/charts/c", "c"),
    });
    expect(namesOf(unit)).toEqual(["p-r-c"]);
    expect(valuesOf(unit.manifests[0])).toEqual({ a: 1 });
    expect(unit.manifests[0]).toMatchObject({ chart: "c", source: { file: "k/charts/c/templates/values.yaml" } });
    expect(unit.unread).toMatchObject([{ type: "plugin", name: "ksops" }]);
  });

  it.each([
    [
      "a missing file",
      { "k/kustomization.yaml": "resources:\n- gone.yaml" },
      "gone.yaml, which does not exist",
      { file: "k/kustomization.yaml", line: 2 },
    ],
    ["broken YAML", { "k/a.yaml": "kind: A\n  b: c" }, "Invalid YAML", { file: "k/a.yaml", line: 2 }],
    ["a circle", { "k/kustomization.yaml": { resources: ["."] } }, "circle", { file: "k/kustomization.yaml" }],
    [
      "an object twice",
      { "k/a.yaml": [configMap("a"), configMap("a")] },
      "already registered",
      { file: "k/kustomization.yaml" },
    ],
    [
      "a nameless Secret",
      { "k/a.yaml": { apiVersion: "v1", kind: "Secret", stringData: { a: CANARY } } },
      "missing metadata.name",
      { file: "k/kustomization.yaml" },
    ],
  ])("reports %s", async (_, files, cause, source) => {
    const { failures } = await renderSource("k", { "k/kustomization.yaml": { resources: ["a.yaml"] }, ...files });
    expect(failures).toEqual([{ message: expect.stringContaining(cause), source }]);
    expect(failures[0].message).not.toMatch(new RegExp(`${CANARY}|layer-|wavegate-`));
  });
});

it.each([
  ["github.com/o/r/a/b?ref=v1", { url: "https://github.com/o/r", path: "a/b", revision: "v1" }],
  ["https://host/g/s/r.git//a?version=v2&timeout=9", { url: "https://host/g/s/r.git", path: "a", revision: "v2" }],
  ["git@host:o/r.git/a", { url: "git@host:o/r.git", path: "a" }],
  ["https://host/o/r/raw/main/a.yaml", undefined],
  ["file:///etc//a", undefined],
])("reads the remote base %s", (reference, base) => expect(parseRemoteBase(reference)).toEqual(base));
