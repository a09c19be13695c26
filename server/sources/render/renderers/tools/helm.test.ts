import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CANARY, chart, namesOf, renderSource, valuesOf } from "@/e2e/support/render/repository";
import { configMap, object } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";
import { serveFiles, tarball } from "@/e2e/support/render/servers";
import { applySet } from "@/server/sources/render/parse/helm-values";

const REMOTE_CHART = { name: "cert-manager", version: "1.0.0", repository: "https://charts.example.com" };

describe("Helm sources", () => {
  it("layers values as Argo CD does, and gives an unread chart the same", async () => {
    const helm = {
      valueFiles: ["$site/site/*.yaml", "$site/absent.yaml"],
      ignoreMissingValueFiles: true,
      values: "unused: true",
      valuesObject: { c: "object", d: "object" },
      parameters: [
        { name: "d", value: "$ARGOCD_APP_NAME,$HOME$$" },
        { name: "e[0].f\\.g", value: "7" },
        { name: "h", value: "true", forceString: true },
        { name: "i", value: "{1,x}" },
      ],
      fileParameters: [{ name: "j", path: "$site/note.txt" }],
    };
    const files = {
      ...chart("c", "c", { a: "default", b: "default" }),
      "site/1.yaml": { b: "one", c: "one" },
      "site/2.yaml": { b: "two" },
      "note.txt": "text",
    };
    const unit = await renderSource(
      [{ path: "c", helm }, { ref: "site" }, { repoURL: "https://charts.example.com", chart: "far", helm }],
      files,
    );
    const given = { b: "two", c: "object", d: "app,$", e: [{ "f.g": 7 }], h: "true", i: [1, "x"], j: "text" };
    expect(valuesOf(unit.manifests[0])).toEqual({ a: "default", ...given });
    expect(unit.manifests[0]).toMatchObject({
      chart: "c",
      source: { file: "c/templates/values.yaml", line: 1, generated: true },
    });
    expect(unit.unread).toMatchObject([
      { type: "chart", name: "far", namespace: "default", hint: "--chart far=PATH", source: { file: "app.yaml" } },
    ]);
    expect(unit.unread[0].values).toEqual(given);
  });

  it("includes CRDs, and tells the chart of the destination", async () => {
    const files = {
      ...chart("c", "c"),
      "c/crds/two.yaml": [configMap("crd-a"), configMap("crd-b")],
      "c/templates/values.yaml":
        '{{ if .Capabilities.APIVersions.Has "a.io/v1/Thing" }}\n{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ .Capabilities.KubeVersion.Minor }}"}}\n{{ end }}',
    };
    const served = new Map([["a.io/Thing", { versions: ["v1"] }]]);
    const unit = await renderSource("c", files, {
      destinations: new Map([["in-cluster", { kubernetesVersion: "v1.29.3-eks", served }]]),
    });
    expect(namesOf(unit)).toEqual(["crd-a", "crd-b", "29"]);
    expect(unit.manifests[1].source).toEqual({ file: "c/crds/two.yaml", line: 6 });
    expect(unit.probedApis).toEqual(["a.io/v1/Thing"]);
    expect(namesOf(await renderSource({ path: "c", helm: { skipCrds: true } }, files))).toEqual([]);
  });

  it("knows the built-in kinds without a cluster", async () => {
    const template = `{{ if .Capabilities.APIVersions.Has "batch/v1/CronJob" }}\n${JSON.stringify(configMap("a"))}\n{{ end }}`;
    expect(namesOf(await renderSource("c", { ...chart("c", "c"), "c/templates/values.yaml": template }))).toEqual([
      "a",
    ]);
  });

  it("takes a values file once, where it is named and not where a glob finds it", async () => {
    const files = { ...chart("c", "c"), "c/env/a.yaml": { from: "a" }, "c/env/b.yaml": { from: "b" } };
    const unit = await renderSource({ path: "c", helm: { valueFiles: ["env/b.yaml", "env/*.yaml"] } }, files);
    expect(valuesOf(unit.manifests[0])).toEqual({ from: "a" });
  });

  it("puts the namespace in the name of an Application that lies outside Argo CD's own", async () => {
    const app = application("app", { path: "c", helm: { parameters: [{ name: "name", value: "$ARGOCD_APP_NAME" }] } });
    const project = object("argoproj.io/v1alpha1", "AppProject", "argocd/default", {
      spec: { sourceNamespaces: ["team"] },
    });
    const unit = await renderSource("c", {
      ...chart("c", "c"),
      "app.yaml": [project, { ...app, metadata: { name: "app", namespace: "team" } }],
      "c/.argocd-source-team_app.yaml": { helm: { valuesObject: { overridden: true } } },
    });
    expect([namesOf(unit), valuesOf(unit.manifests[0])]).toEqual([["app-c"], { name: "team_app", overridden: true }]);
  });

  it("keeps an umbrella chart's own templates when a dependency cannot be had", async () => {
    const dependencies = [
      { ...REMOTE_CHART, alias: "certs" },
      { ...REMOTE_CHART, name: "off", condition: "off.enabled" },
      { name: "near", version: "1.0.0", repository: "file://../near", alias: "one" },
      { name: "near", version: "1.0.0", repository: "file://../near", alias: "two" },
      { ...REMOTE_CHART, name: "packed" },
    ];
    const unit = await renderSource("c", {
      ...chart(
        "c",
        "c",
        { certs: { crds: { enabled: true } }, off: { enabled: false }, global: { g: 1 } },
        { dependencies },
      ),
      ...chart("near", "near"),
      "c/charts/packed-1.0.0.tgz": tarball(chart("packed", "packed")),
      "c/templates/needy.yaml": '{{ include "cert-manager.name" . }}',
    });
    expect(namesOf(unit).sort()).toEqual(["app-c", "app-one", "app-packed", "app-two"]);
    expect(unit.manifests.find(({ chart }) => chart === "near").source.file).toBe("near/templates/values.yaml");
    expect(unit.failures).toEqual([]);
    expect(unit.unread).toMatchObject([
      {
        type: "chart",
        name: "cert-manager",
        values: { crds: { enabled: true }, global: { g: 1 } },
        source: { file: "c/Chart.yaml", line: 5 },
      },
      { type: "path", name: "c/templates/needy.yaml" },
    ]);
  });

  it("does not pass a chart folder that Helm cannot render for one with known values", async () => {
    const { unread } = await renderSource({ path: "c", helm: { releaseName: "{{ . }}" } }, chart("c", "c"));
    expect(unread).toMatchObject([{ type: "chart", name: "c", valuesIncomplete: true }]);
  });

  it("takes a stand-in for a chart", async () => {
    const source = { repoURL: "https://charts.example.com", chart: "far", helm: { releaseName: "r" } };
    expect(
      namesOf(await renderSource(source, chart("vendor", "far"), { config: { charts: { far: "vendor" } } })),
    ).toEqual(["r-far"]);
  });

  it("reports a failing template with its line, and without the values", async () => {
    const unit = await renderSource(
      { path: "c", helm: { valuesObject: { anything: CANARY } } },
      { ...chart("c", "c"), "c/templates/bad.yaml": '\n{{ fail (printf "refused %s" .Values.anything) }}' },
    );
    expect(unit.failures).toMatchObject([
      { message: expect.stringContaining("refused [redacted]"), source: { file: "c/templates/bad.yaml", line: 2 } },
    ]);
  });

  it("follows no reference of a schema, and no name as a flag", async () => {
    const server = await serveFiles({ "/schema.json": "{}" });
    const unit = await renderSource("c", {
      ...chart("c", "c"),
      "c/values.schema.json": JSON.stringify({ $ref: `${server.url}/schema.json` }),
    });
    expect(namesOf(unit)).toEqual(["app-c"]);
    expect(server.requests).toEqual([]);
    const flagged = await renderSource({ path: "c", helm: { releaseName: "--help" } }, chart("c", "c"));
    expect(flagged.failures[0].message).toContain("release name");
  });

  it("lets .argocd-source.yaml change the values", async () => {
    const files = {
      ...chart("c", "c"),
      "c/.argocd-source-app.yaml": { helm: { parameters: [{ name: "a", value: "b" }] } },
      "app.yaml": application("app", "c"),
    };
    expect(valuesOf((await renderSource("c", files)).manifests[0])).toEqual({ a: "b" });
  });
});

it("takes any --set text without touching a prototype", () => {
  const text = fc
    .array(fc.constantFrom("a", "__proto__", "constructor", "length", ".", ",", "=", "[0]", "[", "{", "}", "\\", "1"))
    .map((list) => list.join(""));
  fc.assert(
    fc.property(
      text,
      (assignments) => Object.getPrototypeOf(applySet({}, assignments)) === Object.prototype && !("a" in {}),
    ),
    { numRuns: 1000 },
  );
});
