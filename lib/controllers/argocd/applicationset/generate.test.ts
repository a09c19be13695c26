import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { generateApplications } from "./generate";
import { matchesGlob } from "@/lib/base/glob";

const FILES = {
  "envs/dev/config.json": '{"app": {"size": 1}}',
  "envs/Prod_EU/deep/config.json": '[{"app": {"size": 2}}, {"app": {"size": 3}}]',
};
const CLUSTERS = [
  { name: "edge", server: "https://edge", labels: { env: "dev" } },
  { name: "core", server: "https://core", labels: { env: "prod" } },
];
const repository = {
  folders: () => ["envs", "envs/dev", "envs/Prod_EU", "envs/Prod_EU/deep"],
  files: () => Object.keys(FILES),
  text: (file) => FILES[file],
};

async function generate(name, generators, spec = {}) {
  const skipped = [];
  const set = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "ApplicationSet",
    metadata: { name: "set" },
    spec: {
      goTemplate: /\{\{\s*(\.|index|now)/.test(name),
      generators,
      template: { metadata: { name }, spec: { project: "p", x: { a: "1", b: "2" } } },
      ...spec,
    },
  };
  const made = await generateApplications(set, "argocd", {
    clusters: CLUSTERS,
    repository: async () => repository,
    skip: (type) => skipped.push(type),
  });
  return { made, skipped, names: made.map(({ metadata }) => metadata.name) };
}

const list = (...elements) => ({ list: { elements } });

describe("generators", () => {
  it.each([
    ["{{ a }}-{{values.b}}-{{unknown}}", [list({ a: "x", values: { b: "y" } })], ["x-y-{{unknown}}"]],
    ["{{ .a }}", [{ ...list({ a: "x" }, { a: "y" }), selector: { matchLabels: { a: "y" } } }], ["y"]],
    ["{{ .a }}", [{ list: { elements: [], elementsYaml: "- a: x" } }], ["x"]],
    [
      "{{path[0]}}-{{path.basenameNormalized}}",
      [{ git: { directories: [{ path: "envs/*" }] } }],
      ["envs-prod-eu", "envs-dev"],
    ],
    [
      "{{ .e.path.path }}",
      [{ git: { pathParamPrefix: "e", directories: [{ path: "envs/*" }, { path: "envs/dev", exclude: true }] } }],
      ["envs/Prod_EU"],
    ],
    [
      "{{path.basename}}-{{app.size}}",
      [{ git: { files: [{ path: "envs/*/config.json" }] } }],
      ["deep-2", "deep-3", "dev-1"],
    ],
    ["{{name}}", [{ clusters: {} }], ["edge", "core", "in-cluster"]],
    [
      '{{ .values.v }}{{ index .metadata.labels "no" }}',
      [{ clusters: { selector: { matchLabels: { env: "dev" } }, values: { v: "{{ .server }}" } } }],
      ["https://edge"],
    ],
    [
      "{{ .values.v }}",
      [
        {
          matrix: {
            generators: [
              list({ env: "dev" }, { env: "prod" }),
              {
                clusters: { selector: { matchLabels: { env: "{{ .env }}" } }, values: { v: "{{ .env }}-{{ .name }}" } },
              },
            ],
          },
        },
      ],
      ["dev-edge", "prod-core"],
    ],
    [
      "{{k}}-{{v}}",
      [
        {
          merge: {
            mergeKeys: ["k"],
            generators: [list({ k: "a", v: "1" }, { k: "b", v: "1" }), list({ k: "b", v: "2" }, { k: "c", v: "2" })],
          },
        },
      ],
      ["a-1", "b-2"],
    ],
  ])("fills in %s", async (name, generators, names) => expect((await generate(name, generators)).names).toEqual(names));

  it("applies a generator's template, then the patch, which cannot change the project", async () => {
    const generator = { list: { elements: [{ a: "x" }], template: { spec: { x: { a: "own" } } } } };
    const { made } = await generate("{{ .a }}", [generator], {
      templatePatch: "spec: {project: other, x: {b: null, c: {{ .a }} }}",
    });
    expect(made[0]).toMatchObject({
      kind: "Application",
      metadata: { namespace: "argocd", ownerReferences: [{ name: "set" }] },
    });
    expect(made[0].spec).toEqual({ project: "p", x: { a: "own", c: "x" } });
  });

  it("goes on past what only Argo CD can do", async () => {
    expect(await generate("{{ .a }}", [{ pullRequest: {} }, list({ a: "x" })])).toMatchObject({
      names: ["x"],
      skipped: ["pullRequest"],
    });
    expect(await generate("{{ now }}", [list({})])).toMatchObject({ names: [], skipped: ["template"] });
  });

  it("refuses two Applications of one name, and too many", async () => {
    await expect(generate("same", [list({}, {})])).rejects.toThrow("two Applications named same");
    const many = list(...Array.from({ length: 200 }, () => ({})));
    await expect(generate("x", [{ matrix: { generators: [many, many] } }])).rejects.toThrow("more than 10000");
  });
});

describe("globs", () => {
  it.each([
    ["*.yaml", "a/b.yaml", "gobwas", true],
    ["*.yaml", "a/b.yaml", "doublestar", false],
    ["{a,b}/*", "b/c", "doublestar", true],
    ["**/x", "x", "doublestar", true],
    ["[!a]?", "bc", "doublestar", true],
    ["a.b*", "axb", "gobwas", false],
    ["{a", "a", "gobwas", false],
    [`${"*a".repeat(30)}b`, "a".repeat(200), "gobwas", false],
  ])("%s on %s", (glob, text, reach, result) => expect(matchesGlob(glob, text, reach)).toBe(result));

  it("matches any text by its escaped self, and takes any pattern", () => {
    fc.assert(
      fc.property(
        fc.string(),
        (text) =>
          matchesGlob(text.replace(/\W/g, "\\$&"), text, "doublestar") &&
          typeof matchesGlob(text, "a", "gobwas") === "boolean",
      ),
    );
  });
});
