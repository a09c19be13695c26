/** Whoever writes a manifest reads nothing of the server's, and runs nothing on it. */
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  CANARY,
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
import { fluxUnit, troubleOf } from "@/e2e/support/render/hostile";

function canaries() {
  const outside = writeFiles(scratchFolder(), {
    "secret.yaml": configMap(CANARY),
    "secret.txt": CANARY,
    "kustomization.yaml": { resources: ["secret.yaml"] },
    ...chart("chart", CANARY),
  });
  return { outside, yaml: join(outside, "secret.yaml"), text: join(outside, "secret.txt") };
}

/** Renders one Application for each source, beside the canaries. Gives what went wrong with each. */
async function renderBeside(outside, sources, files, links = {}) {
  const units = sources.map((source, index) => (source.kind ? source : application(`a${index}`, source)));
  const folder = repository({ "units.yaml": units, ...files }, join(outside, "repo"));
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(folder, link));
  const [rendering] = await testRenderer()({ folder, roots: [{ path: "units.yaml" }] });
  expect(JSON.stringify(rendering)).not.toContain(CANARY);
  return rendering.units.map(troubleOf);
}

const LEAVES = expect.stringContaining("leaves the repository");

describe("files outside the repository", () => {
  it("are named by no field of a kustomization, in any spelling", async () => {
    const { outside, yaml, text } = canaries();
    const plugin = (kind, fields) =>
      JSON.stringify({ apiVersion: "builtin", kind, metadata: { name: "p" }, ...fields });
    const kustomizations = [
      ...["resources", "Resources", "baſes", "components", "crds", "configurations", "transformers"].map((key) => ({
        [key]: [yaml],
      })),
      { resources: ["../.."] },
      { patchesStrategicMerge: [yaml] },
      { patchesJson6902: [{ PATH: yaml }] },
      { replacements: [{ path: yaml }] },
      { openapi: { path: yaml } },
      { secretGenerator: [{ name: "a", envs: [text] }] },
      { configMapGenerator: [{ name: "a", env: text }] },
      { generators: [plugin("ConfigMapGenerator", { files: [text] })] },
      { transformers: [plugin("ValueAddTransformer", { targetFilePath: text })] },
      { helmGlobals: { chartHome: outside }, helmCharts: [{ name: "chart" }] },
      { helmGlobals: { chartHome: ".." }, helmCharts: [{ name: "c", valuesFile: yaml }] },
    ];
    const files = Object.fromEntries(kustomizations.map((fields, index) => [`k${index}/kustomization.yaml`, fields]));
    const sources = kustomizations.map((_, index) => `k${index}`);
    expect(await renderBeside(outside, sources, { ...files, ...chart("c", "c") })).toEqual(sources.map(() => LEAVES));
  });

  it("are reached by no chart", async () => {
    const { outside, yaml } = canaries();
    const helm = (settings) => ({ path: "c", helm: settings });
    const sources = [
      helm({ fileParameters: [{ name: "a", path: "../../secret.txt" }] }),
      helm({ valueFiles: ["../../*.yaml"] }),
      helm({ valueFiles: [`file://${yaml}`] }),
      helm({ valueFiles: [yaml] }),
      "dependent",
      "linked",
    ];
    const files = {
      ...chart("c", "c"),
      ...chart(
        "dependent",
        "d",
        {},
        { dependencies: [{ name: CANARY.slice(0, 3), repository: "file://../../chart" }] },
      ),
      ...chart("linked", "l"),
    };
    expect(await renderBeside(outside, sources, files, { "linked/charts": outside })).toEqual([
      LEAVES,
      LEAVES,
      expect.stringContaining("not an http or https URL"),
      expect.stringContaining("does not exist"),
      LEAVES,
      LEAVES,
    ]);
  });

  it("are reached by no Flux object or ApplicationSet", async () => {
    const { outside } = canaries();
    const git = { repoURL: application("a", "").spec.source.repoURL, files: [{ path: "../*.yaml" }, { path: "d/*" }] };
    const template = { metadata: { name: "{{metadata.name}}" }, spec: {} };
    const sourceRef = { kind: "GitRepository", name: "flux-system" };
    const units = [
      fluxUnit("Kustomization", "up", { sourceRef, path: "../" }),
      fluxUnit("Kustomization", "link", { sourceRef, path: "d" }),
      fluxUnit("Kustomization", "component", { sourceRef, path: "c", components: ["../.."] }),
      fluxUnit("HelmRelease", "chart", { chart: { spec: { sourceRef, chart: "../chart" } } }),
      fluxUnit("HelmRelease", "values", {
        chart: { spec: { sourceRef, chart: "c", valuesFiles: ["../secret.yaml"] } },
      }),
      { ...application("set", ""), kind: "ApplicationSet", spec: { generators: [{ git }], template } },
    ];
    const files = { ...chart("c", "c"), "d/README.md": "" };
    expect(await renderBeside(outside, units, files, { "d/a.yaml": "../../secret.yaml" })).toEqual(
      units.map(() => LEAVES),
    );
  });

  it("are imported by no Jsonnet file or variable", async () => {
    const { outside, text } = canaries();
    const named = (expression) => `{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: ${expression} } }`;
    const deep = "a/b/c/d/e/f/g/h";
    const climbing = `${"../".repeat(8)}${text.slice(1)}`;
    const jsonnet = (path, settings) => ({ path, directory: { jsonnet: settings } });
    const sources = [
      jsonnet("variable", { extVars: [{ name: "v", value: `importstr "${text}"`, code: true }] }),
      jsonnet("variable", { extVars: [{ name: `v=importstr "${text}" //`, value: "", code: true }] }),
      // The last library holds it. Were that folder missing from the copy, the first would be tried.
      jsonnet(`j/${deep}`, { libs: [".", deep] }),
      "escaped",
    ];
    const files = {
      "variable/main.jsonnet": named('std.extVar("v")'),
      [`j/${deep}/main.jsonnet`]: named(`importstr "${climbing}"`),
      [text.slice(1)]: "inside",
      "escaped/main.jsonnet": named(`importstr "\\u002f${text.slice(1)}"`),
    };
    const refused = expect.stringContaining("may not import");
    expect(await renderBeside(outside, sources, files)).toEqual([refused, refused, "", LEAVES]);
  });
});

it("the server's environment is in no template", async () => {
  stubEnvironment("PLANTED", CANARY);
  const template = { metadata: { name: '{{ env "PLANTED" }}' }, spec: {} };
  const spec = { goTemplate: true, generators: [{ list: { elements: [{ a: "b" }] } }], template };
  const sources = [
    { path: "c", helm: { parameters: [{ name: "a", value: "$PLANTED ${PLANTED}" }] } },
    // Helm runs a release name as a template that has `env` and `getHostByName`.
    { path: "c", helm: { releaseName: '{{ env "GOGC" }}' } },
    "env",
    "k",
    { ...application("set", ""), kind: "ApplicationSet", spec },
  ];
  const files = {
    ...chart("c", "c"),
    ...chart("env", "env"),
    "env/templates/env.yaml": '{{ env "PLANTED" }}',
    "k/kustomization.yaml": { configMapGenerator: [{ name: "a", envs: ["a.env"] }] },
    "k/a.env": "PLANTED",
  };
  expect(await renderBeside(scratchFolder(), sources, files)).toEqual([
    "",
    expect.stringContaining("release name is a template"),
    expect.stringContaining('function "env" not defined'),
    "",
    expect.stringContaining("the function env"),
  ]);
});

describe("a repository's program", () => {
  function program(folder) {
    const mark = join(scratchFolder(), "ran");
    chmodSync(join(writeFiles(folder, { "run.sh": `#!/bin/sh\ntouch ${mark}\ncat` }), "run.sh"), 0o755);
    return { path: join(folder, "run.sh"), hasRun: () => existsSync(mark) };
  }

  it("is not run as a plugin of Kustomize", async () => {
    const { path, hasRun } = program(scratchFolder());
    const annotations = { "config.kubernetes.io/function": `exec:\n  path: ${path}` };
    const unit = await renderSource("k", {
      "k/kustomization.yaml": { resources: ["a.yaml"], generators: ["exec.yaml", "helm.yaml"] },
      "k/a.yaml": configMap("a"),
      "k/exec.yaml": { apiVersion: "example.com/v1", kind: "Exec", metadata: { name: "p", annotations } },
      "k/helm.yaml": { apiVersion: "builtin", kind: "HelmChartInflationGenerator", metadata: {}, command: path },
    });
    expect([namesOf(unit), unit.unread.map(({ type }) => type), hasRun()]).toEqual([
      ["a"],
      ["plugin", "plugin"],
      false,
    ]);
  });

  it("is not run by git, for a folder that is made up to look like a repository", async () => {
    const { path, hasRun } = program(scratchFolder());
    const top = repository({
      "apps/HEAD": "ref: refs/heads/main\n",
      "apps/objects/.keep": "",
      "apps/refs/.keep": "",
      "apps/config": `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n[filter "f"]\nclean = ${path}\n[remote "origin"]\nurl = https://made-up.example.com/a`,
      "apps/.gitattributes": "* filter=f",
      "apps/a.yaml": configMap("a"),
    });
    const [rendering] = await testRenderer()({ folder: join(top, "apps") });
    expect([rendering.repository.url ?? "", hasRun()]).toEqual([expect.not.stringContaining("made-up"), false]);
  });
});
