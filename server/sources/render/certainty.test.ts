import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { gitRepository, kustomization } from "@/e2e/support/builders/flux";
import { findProgram } from "@/server/base/run-program";
import {
  chart,
  renderSource,
  repository,
  scratchFolder,
  stubEnvironment,
  testRenderer,
  unitNamed,
} from "@/e2e/support/render/repository";
import { configMap } from "@/e2e/support/builders/manifests";
import { application } from "@/e2e/support/builders/argocd";

const verdict = ({ failures, unread }) => (failures.length > 0 ? "failed" : unread.length > 0 ? "unread" : "read");

const kustomizationOf = (name, path) => kustomization(name, { path, sourceRef: { kind: "GitRepository", name } });

describe("a path that is not there", () => {
  it.each([
    [{ path: "typo" }, "failed"],
    [{ path: "typo", targetRevision: "main" }, "failed"],
    [{ path: "typo", targetRevision: "v1.2.0" }, "unread"],
    [{ path: "envs/${ENV}" }, "unread"],
    [{ path: "vendor/x" }, "unread"],
    [{ path: "typo", repoURL: "https://git.example.com/other.git" }, "unread"],
  ])("of an Application with %j is %s", async (source, expected) => {
    expect(verdict(await renderSource(source, { ".gitmodules": "[submodule]\npath = vendor" }))).toBe(expected);
  });

  it.each([
    [{ ref: { branch: "main" } }, "failed"],
    [{ ref: { tag: "v1" } }, "unread"],
    [{ url: "https://git.example.com/other.git" }, "unread"],
  ])("of a Kustomization whose source has %j is %s", async (spec, expected) => {
    const folder = repository({ "a.yaml": [kustomizationOf("a", "./typo"), gitRepository("a", spec)] });
    expect(verdict(unitNamed((await testRenderer()({ folder }))[0], "a"))).toBe(expected);
  });
});

describe("a failure that may rest on what was not given", () => {
  it("is unread on another revision", async () => {
    const files = { "k/kustomization.yaml": { resources: ["gone.yaml"] } };
    expect(verdict(await renderSource({ path: "k" }, files))).toBe("failed");
    expect(verdict(await renderSource({ path: "k", targetRevision: "v1" }, files))).toBe("unread");
  });

  it("is unread for a cluster whose name was assumed", async () => {
    const template = application("{{name}}", "clusters/{{name}}");
    const set = {
      ...application("set", ""),
      kind: "ApplicationSet",
      spec: { generators: [{ clusters: {} }], template },
    };
    const [rendering] = await testRenderer()({ folder: repository({ "set.yaml": set }) });
    expect(verdict(unitNamed(rendering, "in-cluster"))).toBe("unread");
  });

  it("is none for a merge key as yq writes it", async () => {
    const files = { ...chart("c", "c"), "c/v.yaml": "a: &a\n  b: 1\nc: &c\n  !!merge <<: *a\n" };
    expect(verdict(await renderSource({ path: "c", helm: { valueFiles: ["v.yaml"] } }, files))).toBe("read");
  });
});

describe("a program that is not installed", () => {
  it.each([
    ["helm", { ...chart("c", "c"), "a.yaml": application("a", "c") }],
    ["helm", { ...chart("c", "c"), "c/templates/values.yaml": application("a", "leaf") }],
    ["kustomize", { "k/kustomization.yaml": { resources: ["a.yaml"] }, "k/a.yaml": application("a", "leaf") }],
    ["jsonnet", { "j/a.jsonnet": "[]", "a.yaml": application("a", "j") }],
  ])("is named: %s", async (program, files) => {
    const folder = repository({ ...files, "leaf/a.yaml": configMap("a") });
    const onlyGit = scratchFolder();
    symlinkSync(findProgram("git"), join(onlyGit, "git"));
    stubEnvironment("PATH", onlyGit);
    const [rendering] = await testRenderer()({ folder });
    expect([rendering, ...rendering.units].flatMap(({ unread }) => unread)).toMatchObject([
      { missingProgram: program },
    ]);
  });
});
