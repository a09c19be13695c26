import { describe, expect, it } from "vitest";
import { generateApplications } from "./generate";

const FILES = {
  "envs/dev/config.json": '{"app": {"size": 1}}',
  "envs/Prod_EU/deep/config.json": '[{"app": {"size": 2}}, {"app": {"size": 3}}]',
};
const CLUSTERS = [
  { name: "edge", server: "https://edge", project: "shop", labels: { env: "dev" } },
  { name: "core", server: "https://core", labels: { env: "prod" } },
];
const repository = {
  folders: () => ["envs", "envs/dev", "envs/Prod_EU", "envs/Prod_EU/deep", ".hidden/a"],
  files: () => Object.keys(FILES),
  text: (file) => FILES[file],
  usesNewGlobbing: () => false,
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
    [
      "x{{path}}",
      [{ git: { directories: ["./envs/*", "{envs,b}/*", "envs/*/", ".hidden/*"].map((path) => ({ path })) } }],
      [],
    ],
    ["{{app.size}}", [{ git: { files: [{ path: "./envs/dev" }, { path: "envs/{Prod_EU,b}/*" }] } }], ["1"]],
    ["{{app.size}}", [{ git: { files: [{ path: "envs/dev/**/config.json" }] } }], []],
    ["{{ .id }}", [list({ id: 123456789012 })], ["1.23456789012e+11"]],
    ["{{a}}-{{n}}", [{ list: { elementsYaml: "- {a: x, 'n': 1}" } }], ["x-{{n}}"]],
    [
      '{{ .name }}-{{ .project }}{{ index .values "no" }}',
      [{ clusters: { values: { a: "b" } } }],
      ["edge-shop", "core-", "in-cluster-"],
    ],
    [
      '{{ .a | normalize }} {{ slugify 9 .a }} {{ slugify 7 false .a }} {{ (fromYaml "a: [1]").a }}',
      [list({ a: "Héllo_wide world" })],
      ["h-llo-wide-world h-llo h-llo-w [1]"],
    ],
    ["{{name}}", [{ clusters: {} }], ["edge", "core", "in-cluster"]],
    [
      '{{ .values.v }}{{ index .metadata.labels "no" }}',
      [{ clusters: { selector: { matchLabels: { env: "dev" } }, values: { v: "{{ .server }}" } } }],
      ["https://edge"],
    ],
    [
      "{{ .values.e }}-{{ .values.n }}",
      [
        {
          matrix: {
            generators: [
              list({ env: "dev" }, { env: "prod" }),
              {
                clusters: {
                  selector: { matchLabels: { env: "{{ .env }}" } },
                  values: { e: "{{ .env }}", n: "{{ .name }}" },
                },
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

  it("reads a missing label as empty with missingkey=zero", async () => {
    const { names } = await generate("{{ .name }}{{ .metadata.labels.no }}", [{ clusters: {} }], {
      goTemplateOptions: ["missingkey=zero"],
    });
    expect(names).toEqual(["edge", "core", "in-cluster"]);
  });

  it("drops the nulls of a template, and adds the finalizer unless resources are preserved", async () => {
    const template = { metadata: { name: "{{ .a }}" }, spec: { valuesObject: { a: null, b: [null, { c: null }] } } };
    const made = async (spec) => (await generate("{{ .a }}", [list({ a: "x" })], { template, ...spec })).made[0];
    expect(await made({})).toMatchObject({ metadata: { finalizers: ["resources-finalizer.argocd.argoproj.io"] } });
    expect((await made({})).spec).toEqual({ valuesObject: { b: [null, {}] } });
    expect((await made({ syncPolicy: { preserveResourcesOnDeletion: true } })).metadata.finalizers).toBeUndefined();
  });

  const matrix = (...generators) => ({ matrix: { generators } });

  it.each([
    ["{{a}}", list({ a: "x", n: 1 }), 'only strings, and "n" is none'],
    ["{{a}}", list({ a: "x", values: { on: true } }), 'only strings, and "on" is none'],
    ["{{a}}", list({ a: "x", deep: { b: "c" } }), 'only strings, and "deep" is none'],
    ["{{a}}", matrix(list({ a: "x" }), list({ a: "y" })), 'may not differ in "a"'],
    ["{{a}}", matrix(list({ a: "x" }), { ...list({}), clusters: {} }), "exactly one generator"],
    ["{{a}}", matrix(list({}), matrix(list({}), matrix(list({}), list({})))), "only one level deep"],
    ["{{a}}", { git: {} }, "needs directories or files"],
    ["{{a}}", { git: { files: [{ path: "/envs/*" }] } }, "outside the repository"],
    ["{{ .n }}{{ eq .n 1 }}", list({ n: 1 }), "cannot compare float64 with int"],
    ['{{ .name }}{{ hasKey .metadata.labels "a" }}', { clusters: {} }, "of type map[string]string"],
  ])("refuses %s of %j", (name, generator, message) => expect(generate(name, [generator])).rejects.toThrow(message));

  it("does not blame a template for a parameter that a generator which was not run may give", async () => {
    const generators = [{ merge: { mergeKeys: ["a"], generators: [list({ a: "x" }), { plugin: {} }] } }];
    const { skipped } = await generate("{{ .b }}", generators, { goTemplateOptions: ["missingkey=error"] });
    expect(skipped).toEqual(["plugin", "template"]);
  });

  it("goes on past what only Argo CD can do", async () => {
    expect(await generate("{{ .a }}", [{ pullRequest: {} }, list({ a: "x" })])).toMatchObject({
      names: ["x"],
      skipped: ["pullRequest"],
    });
    expect(await generate("{{ now }}", [list({ a: "x" })])).toMatchObject({ names: [], skipped: ["template"] });
  });

  it("refuses two Applications of one name, and too many", async () => {
    await expect(generate("same", [list({}, {})])).rejects.toThrow("two Applications named same");
    const many = list(...Array.from({ length: 200 }, () => ({})));
    await expect(generate("x", [{ matrix: { generators: [many, many] } }])).rejects.toThrow("more than 10000");
  });
});
