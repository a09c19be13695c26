import { describe, expect, it } from "vitest";
import { findProgram } from "@/server/base/run-program";
import {
  namesOf,
  renderSource,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  writeFiles,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

describe("plain folders", () => {
  const files = {
    "d/b.yml": configMap("b"),
    "d/a.json": JSON.stringify(configMap("a")),
    "d/values.yaml": "replicas: 2",
    "d/skipped.yaml": "# +argocd:skip-file-rendering\napiVersion: v1\nkind: X\nmetadata: {}",
    "d/notes.txt": "kind: Note",
    "d/sub/c.yaml": configMap("c"),
  };

  it.each([
    [{ recurse: false }, ["a", "b"]],
    [{ recurse: true }, ["a", "b", "c"]],
    [{ recurse: true, include: "{*.yaml,*.yml}", exclude: "b*" }, ["c"]],
  ])("reads %j", async (directory, names) => {
    const unit = await renderSource({ path: "./d/", directory }, files);
    expect([namesOf(unit), unit.failures]).toEqual([names, []]);
  });

  it("goes on past a broken file", async () => {
    const unit = await renderSource("d", { ...files, "d/a2.yaml": "apiVersion: v1\nkind: X\nmetadata:\n\tname: x" });
    expect(namesOf(unit)).toEqual(["a", "b"]);
    expect(unit.failures).toMatchObject([{ source: { file: "d/a2.yaml", line: 4 } }]);
  });
});

describe("what cannot be rendered", () => {
  const kustomization = { "k/kustomization.yaml": { resources: ["a.yaml"] }, "k/a.yaml": configMap("a") };
  const plugin = { path: "k", plugin: { name: "house" } };

  it("leaves a plugin unread", async () => {
    expect((await renderSource(plugin, kustomization)).unread).toMatchObject([{ type: "plugin", name: "house" }]);
  });

  it("renders a plugin as the config says, or takes its manifests from the fallback", async () => {
    expect(namesOf(await renderSource(plugin, kustomization, { config: { plugins: { house: "kustomize" } } }))).toEqual(
      ["a"],
    );
    const supplied = await renderSource(plugin, kustomization, {
      pluginManifests: async ({ name }) => [configMap(name)],
    });
    expect([namesOf(supplied), supplied.unread]).toEqual([["app"], []]);
  });

  it.each([
    ["kustomize build --enable-helm", ["a"]],
    ["kustomize build | envsubst", []],
  ])("knows what to make of a plugin that the repository defines as %s", async (script, names) => {
    const values = {
      configs: { cmp: { plugins: { house: { generate: { command: ["sh", "-c"], args: [script] } } } } },
    };
    expect(namesOf(await renderSource(plugin, { ...kustomization, "argocd/values.yaml": values }))).toEqual(names);
  });

  it("says which program is missing", async () => {
    const folder = writeFiles(scratchFolder(), { "app.yaml": application("app", "k"), ...kustomization });
    stubEnvironment("PATH", "");
    const [{ units }] = await testRenderer()({ folder });
    expect(units[0].unread).toMatchObject([{ hint: "Install kustomize." }]);
  });

  it("refuses two tools", async () => {
    const unit = await renderSource(
      { path: "k", helm: { releaseName: "r" }, directory: { recurse: true } },
      kustomization,
    );
    expect(unit.failures[0].message).toContain("helm and directory");
  });
});

describe.runIf(findProgram("jsonnet"))("Jsonnet", () => {
  it("takes arguments, variables and libraries", async () => {
    const jsonnet = {
      libs: ["vendor"],
      tlas: [{ name: "count", value: "2", code: true }],
      extVars: [{ name: "app", value: "$ARGOCD_APP_NAME" }],
    };
    const unit = await renderSource(
      { path: "j", directory: { jsonnet } },
      {
        "j/main.jsonnet":
          'local make = import "make.libsonnet"; function(count) [make(std.extVar("app") + i) for i in std.range(1, count)]',
        "vendor/make.libsonnet":
          'function(name) { apiVersion: "v1", kind: importstr "../kind.txt", metadata: { name: name } }',
        "kind.txt": "ConfigMap",
      },
    );
    expect([namesOf(unit), unit.failures]).toEqual([["app1", "app2"], []]);
  });

  it("names the line of an error", async () => {
    const { failures } = await renderSource("j", { "j/main.jsonnet": '\nerror "no"' });
    expect(failures).toMatchObject([
      { message: expect.stringContaining("no"), source: { file: "j/main.jsonnet", line: 2 } },
    ]);
  });
});
