import { describe, expect, it } from "vitest";
import { kustomization, release, resourceSet } from "@/e2e/support/builders/flux";
import { CANARY, chart, commitFiles, countCalls, gitIn, namesOf } from "@/e2e/support/render/repository";
import { configMap, object, REMOTE } from "@/e2e/support/builders/manifests";
import { repository, testRenderer, unitNamed, valuesOf } from "@/e2e/support/render/repository";
import { tarball } from "@/e2e/support/render/servers";

const source = (kind, name, spec) => object("source.toolkit.fluxcd.io/v1", kind, `flux-system/${name}`, { spec });
const inFlux = (base) => ({ ...base, metadata: { ...base.metadata, namespace: "flux-system" } });
const bootstrap = (cluster, spec = {}) => ({
  [`clusters/${cluster}/flux-system/gotk-sync.yaml`]: [
    source("GitRepository", "flux-system", { url: REMOTE, ref: { branch: "main" }, ...spec }),
    kustomization("flux-system", { path: `./clusters/${cluster}` }),
  ],
});

async function render(units, files = {}, options = {}) {
  const folder = repository({ ...bootstrap("prod"), "clusters/prod/units.yaml": units, ...files });
  const [rendering] = await testRenderer()({ folder, ...options });
  return rendering;
}

const app = async (spec, files, others = []) =>
  unitNamed(await render([kustomization("app", spec), ...others], files), "app");
const reasons = (unit) => [...unit.failures.map(({ message }) => message), ...unit.unread.map(({ reason }) => reason)];

describe("a Kustomization", () => {
  it("lists a folder as Flux does, and with nothing to transform calls no program", async () => {
    const calls = countCalls();
    const unit = await app(
      {},
      {
        "app/a.yml": configMap("a"),
        "app/b.json": JSON.stringify(configMap("json")),
        "app/deep/c.yaml": configMap("c"),
        "app/own/kustomization.yaml": { resources: ["d.yaml"] },
        "app/own/d.yaml": configMap("d"),
        "app/own/unlisted.yaml": configMap("unlisted"),
        "app/.sops.yaml": { creation_rules: [] },
      },
    );
    expect([namesOf(unit), reasons(unit), calls()]).toEqual([["a", "c", "d"], [], []]);
  });

  it("obeys .sourceignore at any depth, then the source's own patterns", async () => {
    const files = Object.fromEntries(["a", "b", "c"].map((name) => [`app/${name}.yaml`, configMap(name)]));
    const ignores = { ".sourceignore": "/*\n!/clusters\n!/app/*.yaml\n", "app/.sourceignore": "a.yaml\nb.yaml\n" };
    expect(namesOf(await app({}, { ...files, ...ignores, ...bootstrap("prod", { ignore: "!b.yaml" }) }))).toEqual([
      "b",
      "c",
    ]);
  });

  it("applies targetNamespace, patches and components, and keeps source lines", async () => {
    const patches = [{ target: { name: "a" }, patch: '[{"op":"add","path":"/data","value":{"patched":"yes"}}]' }];
    const unit = await app(
      {
        targetNamespace: "shop",
        namePrefix: "x-",
        patches,
        components: ["../extra", "../absent"],
        ignoreMissingComponents: true,
      },
      {
        "app/all.yaml": [configMap("first"), configMap("a")],
        "extra/kustomization.yaml": {
          apiVersion: "kustomize.config.k8s.io/v1alpha1",
          kind: "Component",
          resources: ["b.yaml"],
        },
        "extra/b.yaml": configMap("b"),
      },
    );
    expect(namesOf(unit).sort()).toEqual(["x-a", "x-b", "x-first"]);
    expect(unit.manifests.find(({ object }) => object.data)).toMatchObject({
      object: { metadata: { name: "x-a", namespace: "shop" }, data: { patched: "yes" } },
      source: { file: "app/all.yaml", line: 6 },
    });
  });

  it("substitutes from a ConfigMap that a later unit applies, and never from a Secret", async () => {
    const secret = inFlux({ ...configMap("hidden"), kind: "Secret", stringData: { token: CANARY } });
    const substituteFrom = [
      { kind: "ConfigMap", name: "vars" },
      { kind: "Secret", name: "hidden" },
    ];
    const unit = await app(
      { postBuild: { substituteFrom, substitute: { b: "inline" } } },
      {
        "app/a.yaml": configMap("a", { text: "${a} ${b} ${token} ${sealed}" }),
        "settings/all.yaml": [
          inFlux(configMap("vars", { a: "one", b: "two", sealed: "ENC[AES256_GCM,data:x]" })),
          secret,
        ],
      },
      [kustomization("settings")],
    );
    expect([unit.manifests[0].object.data.text, reasons(unit)]).toEqual(["one inline ${token} ${sealed}", []]);
  });

  const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
  const binding = [
    object("v1", "ServiceAccount", "a"),
    object("rbac.authorization.k8s.io/v1", "RoleBinding", "a", {
      subjects: [{ kind: "ServiceAccount", name: "a", namespace: null }],
    }),
  ];
  const inner = (fields) => ({ "app/a.yaml": HEAD, "app/in/kustomization.yaml": fields });

  it.each([
    ["a repeated key", { "app/a.yaml": `${HEAD}data: {}\ndata: {}` }, /in its map twice/],
    ["an object with no name", { "app/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {}" }, /metadata.name/],
    [
      "a bare template",
      { "app/a.yaml": `${HEAD.replace("ConfigMap", "Secret")}data:\n  a: {{ x }}` },
      /must be quoted/,
    ],
    ["a number for a key", { "app/a.yaml": `${HEAD}data:\n  80: a` }, /only text/],
    ["one object with and without a namespace", { "app/a.yaml": `${HEAD}---\n${HEAD}  namespace: default` }, /twice/],
    ["a subject with a blank namespace", { "app/a.yaml": binding }, /namespace is blank/],
    ["an empty kustomization inside", inner("resources:\n# - a.yaml"), /is empty/],
    ["a wrong apiVersion inside", inner({ apiVersion: "v1", resources: [] }), /apiVersion/],
    ["two kustomizations in a folder", { ...inner({ resources: [] }), "app/in/kustomization.yml": {} }, /both/],
    ["helmCharts", inner({ helmCharts: [{ name: "a" }] }), /without Helm/],
    ["a file that Git ignores", { ...inner({ resources: ["../a.yaml"] }), ".gitignore": "a.yaml" }, /Git ignores/],
  ])("fails on %s", async (_, files, message) => {
    expect((await app({}, files)).failures).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  it("reads scalars as kustomize does, and its own kustomization leniently", async () => {
    const files = { "app/a.yaml": `${HEAD}  annotations: {port: 80}\ndata: {a: yes}\n---\n{}` };
    const images = [{ name: "a", newTag: 17, stray: 1 }];
    const own = { resources: ["a.yaml"], stray: 1, images, commonAnnotations: { on: true }, nameSuffix: 2 };
    const [plain, lenient] = [await app({}, files), await app({}, { ...files, "app/kustomization.yaml": own })];
    expect(plain.manifests).toMatchObject([
      { object: { metadata: { annotations: { port: "80" } }, data: { a: "yes" } } },
    ]);
    expect([namesOf(lenient), reasons(lenient), reasons(plain)]).toEqual([["a2"], [], []]);
  });

  it("passes over what Git ignores", async () => {
    const files = { "app/a.yaml": configMap("a"), "app/b.dec.yaml": configMap("b"), "app/tmp/c.yaml": configMap("c") };
    expect(namesOf(await app({}, { ...files, ".gitignore": "*.dec.yaml\ntmp/" }))).toEqual(["a"]);
  });

  it.each([
    [{ substitute: { a: "1" } }, "${a.b}", "failures", /cannot parse, at \$\{a\./],
    [{ substitute: { "a-b": "1" } }, "none", "failures", /variable a-b/],
    [{ substituteFrom: [{ kind: "Secret", name: "far", optional: true }] }, "${a.b}", "unread", /if an optional/],
  ])("with postBuild %j, reports %s among its %s", async (postBuild, text, list, message) => {
    const unit = await app({ postBuild }, { "app/a.yaml": configMap("a", { text }) });
    expect([unit[list].length, reasons(unit)]).toEqual([1, [expect.stringMatching(message)]]);
  });

  it("finds its source in a unit that itself reads a ConfigMap from outside Git", async () => {
    const postBuild = { substituteFrom: [{ kind: "ConfigMap", name: "from-terraform" }] };
    const files = { "sources/a.yaml": source("GitRepository", "late", { url: REMOTE }), "app/a.yaml": configMap("a") };
    const spec = { sourceRef: { kind: "GitRepository", name: "late" } };
    expect(namesOf(await app(spec, files, [kustomization("sources", { postBuild })]))).toEqual(["a"]);
  });

  it("opens a source once, however often others include it", async () => {
    const chain = Array.from({ length: 8 }, (_, level) => {
      const one = { repository: { name: `level-${level + 1}` }, fromPath: "app", toPath: "app" };
      return source("GitRepository", `level-${level}`, { url: REMOTE, include: Array(level < 7 ? 12 : 0).fill(one) });
    });
    const spec = { sourceRef: { kind: "GitRepository", name: "level-0" } };
    expect(namesOf(await app(spec, { "app/a.yaml": configMap("a") }, chain))).toEqual(["a"]);
  });

  it("matches a .sourceignore pattern with many stars in linear time", async () => {
    const files = { ".sourceignore": `${"*a".repeat(20)}*b\n`, [`app/${"a".repeat(90)}.yaml`]: configMap("a") };
    expect(namesOf(await app({}, files))).toEqual(["a"]);
  });

  it("reads what an ArtifactGenerator moved, under its real file names", async () => {
    const generator = object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system/split", {
      spec: {
        sources: [{ alias: "repo", kind: "GitRepository", name: "flux-system" }],
        artifacts: [
          { name: "moved", copy: [{ from: "@repo/deep/down/**", to: "@artifact/app/", exclude: ["*.skip.yaml"] }] },
        ],
      },
    });
    const files = { "deep/down/x/a.yaml": configMap("a"), "deep/down/b.skip.yaml": configMap("b") };
    const unit = await app({ sourceRef: { kind: "ExternalArtifact", name: "moved" } }, files, [generator]);
    expect(unit.manifests.map(({ source }) => source.file)).toEqual(["deep/down/x/a.yaml"]);
  });

  it("reads another branch of the same repository from the clone", async () => {
    const team = source("GitRepository", "team", { url: REMOTE, ref: { branch: "team" } });
    const units = [team, kustomization("app", { sourceRef: { kind: "GitRepository", name: "team" } })];
    const folder = repository({});
    commitFiles(folder, { "app/a.yaml": configMap("on-team") });
    gitIn(folder, "branch", "team");
    commitFiles(folder, {
      ...bootstrap("prod"),
      "clusters/prod/units.yaml": units,
      "app/a.yaml": configMap("on-main"),
    });
    const [rendering] = await testRenderer()({ folder });
    expect(namesOf(unitNamed(rendering, "app"))).toEqual(["on-team"]);
  });

  it.each([
    [{ path: "./nowhere" }, {}, /path, .\/nowhere, is no folder/],
    [{ path: "../outside" }, {}, /is no folder in its source/],
    [{ sourceRef: { kind: "GitRepository", name: "typo" } }, {}, /GitRepository typo in flux-system, is not defined/],
    [
      { postBuild: { substitute: { other: "x" } } },
      { "app/b.yaml": configMap("b", { a: "${unset}" }) },
      /ConfigMap b uses \$\{unset\}/,
    ],
    [
      { postBuild: { substitute: { a: "x".repeat(1000) } } },
      { "app/b.yaml": configMap("b", { a: "${a//x/${a//x/${a//x/${a}}}}" }) },
      /variables in ConfigMap b come to more text/,
    ],
    [{}, { "app/values.yaml": { replicas: 2 } }, /not a Kubernetes object/],
    [{}, { "app/again.yaml": configMap("a") }, /ConfigMap a is defined twice/],
  ])("is marked with the cause of bad input, and stops no other (%#)", async (spec, files, cause) => {
    const rendering = await render([kustomization("app", spec), kustomization("other")], {
      "app/a.yaml": configMap("a"),
      "other/a.yaml": configMap("fine"),
      ...files,
    });
    expect(reasons(unitNamed(rendering, "app"))).toEqual([expect.stringMatching(cause)]);
    expect(namesOf(unitNamed(rendering, "other"))).toEqual(["fine"]);
  });
});

describe("a HelmRelease", () => {
  it("renders with its values in Flux's order, its release name and its post-renderers", async () => {
    const spec = {
      targetNamespace: "shop",
      chart: { spec: { chart: "./charts/web", sourceRef: { kind: "GitRepository", name: "flux-system" } } },
      valuesFrom: [
        { kind: "ConfigMap", name: "values" },
        { kind: "ConfigMap", name: "values", valuesKey: "tag", targetPath: "image.tag" },
      ],
      values: { c: "inline" },
      postRenderers: [
        {
          kustomize: {
            patches: [{ target: { kind: "ConfigMap" }, patch: '[{"op":"add","path":"/data/patched","value":"yes"}]' }],
          },
        },
      ],
    };
    const values = inFlux(configMap("values", { "values.yaml": "b: from\nc: from", tag: "v2" }));
    const unit = unitNamed(
      await render([release("flux-system/web", spec), values], chart("charts/web", "web", { a: "chart", b: "chart" })),
      "web",
    );
    expect(unit.manifests[0]).toMatchObject({
      object: { metadata: { name: "shop-web-web", namespace: "shop" }, data: { patched: "yes" } },
      source: { file: "charts/web/templates/values.yaml" },
    });
    expect(valuesOf(unit.manifests[0])).toEqual({ a: "chart", b: "from", c: "inline", image: { tag: "v2" } });
  });

  const sourceRef = { kind: "GitRepository", name: "flux-system" };
  const web = async (template, spec = {}, ...others) => {
    const definition = release("flux-system/web", {
      chart: { spec: { chart: "web", sourceRef, ...template } },
      ...spec,
    });
    const files = {
      ...chart("web", "web", { own: 1 }),
      "more.yaml": { more: 1 },
      "web.tgz": tarball(chart("web", "web")),
    };
    return unitNamed(await render([definition, ...others], files), "web");
  };

  it.each([
    [{ valuesFiles: ["more.yaml"] }, { more: 1 }],
    [
      { valuesFiles: ["web/values.yaml", "more.yaml", "none.yaml"], ignoreMissingValuesFiles: true },
      { own: 1, more: 1 },
    ],
    [{ chart: "./web.tgz", valuesFiles: ["more.yaml"] }, { more: 1 }],
  ])("takes the defaults of %j from its valuesFiles alone", async (template, values) => {
    expect(valuesOf((await web(template)).manifests[0])).toEqual(values);
  });

  it("fails on a values file that is missing", async () => {
    expect((await web({ valuesFiles: ["none.yaml"] })).failures[0].message).toContain("none.yaml does not exist");
  });

  it("lets a targetPath override inline values, and takes a quoted one for text", async () => {
    const valuesFrom = ["a", "b"].map((key) => ({
      kind: "ConfigMap",
      name: "set",
      valuesKey: key,
      targetPath: `in.${key}`,
    }));
    const unit = await web(
      {},
      { valuesFrom, values: { in: { a: 0, c: 0 } } },
      inFlux(configMap("set", { a: "1", b: "'2'" })),
    );
    expect(valuesOf(unit.manifests[0])).toEqual({ own: 1, in: { a: 1, b: "2", c: 0 } });
  });

  it("names an unread chart after its OCIRepository's URL", async () => {
    const spec = {
      chart: undefined,
      chartRef: { kind: "OCIRepository", name: "pinned" },
      values: { crds: { enabled: true } },
      valuesFrom: [{ kind: "Secret", name: "more" }],
    };
    const units = [
      release("flux-system/tls", spec),
      source("OCIRepository", "pinned", { url: "oci://example.com/charts/cert-manager" }),
    ];
    expect(unitNamed(await render(units), "tls").unread).toMatchObject([
      { type: "chart", name: "cert-manager", values: spec.values, valuesIncomplete: true },
    ]);
  });
});

describe("a ResourceSet", () => {
  it("expands its inputs, step by step, and its Kustomizations are followed", async () => {
    const steps = [
      { name: "config", resources: [configMap("<< inputs.team | upper | lower >>-config", { text: "{{ kept }}" })] },
      {
        name: "apps",
        resourcesTemplate: `<<- if inputs.syncs >>\n${JSON.stringify(kustomization("app"))}\n<<- end >>`,
      },
    ];
    const inputs = [
      { team: "a", syncs: true },
      { team: "b", syncs: false },
    ];
    const rendering = await render([resourceSet("teams", { inputs, steps })], { "app/a.yaml": configMap("deep") });
    const { manifests } = unitNamed(rendering, "teams");
    expect(manifests.map(({ object, step }) => [object.metadata.name, step])).toEqual([
      ["a-config", 0],
      ["b-config", 0],
      ["app", 1],
    ]);
    expect([manifests[0].object.data.text, ...namesOf(unitNamed(rendering, "app"))]).toEqual(["{{ kept }}", "deep"]);
  });

  it("is unread when its inputs exist only at run time", async () => {
    const set = resourceSet("previews", {
      inputsFrom: [{ name: "pull-requests" }],
      resources: [configMap("<< inputs.id >>")],
    });
    expect(reasons(unitNamed(await render([set]), "previews"))).toEqual([expect.stringContaining("at run time")]);
  });
});

describe("roots", () => {
  it("are kept apart for each cluster, even where gotk-sync.yaml is a placeholder", async () => {
    const folder = repository({
      ...bootstrap("prod"),
      "clusters/staging/flux-system/gotk-sync.yaml": "# Filled in by flux bootstrap.\n",
      "clusters/staging/app.yaml": kustomization("app"),
      "app/a.yaml": configMap("a"),
    });
    const renderings = await testRenderer()({ folder });
    expect(renderings.map(({ name, units }) => [name, ...units.map(({ ref }) => ref.name)])).toEqual([
      ["clusters/prod", "flux-system"],
      ["clusters/staging", "flux-system", "app"],
    ]);
  });

  it("are each folder in clusters, where Git names none", async () => {
    const folder = repository({
      "clusters/prod/app.yaml": kustomization("app", { dependsOn: [{ name: "base" }] }),
      "clusters/prod/more/base.yaml": kustomization("base"),
      "clusters/staging/app.yaml": kustomization("app"),
    });
    const renderings = await testRenderer()({ folder });
    expect(renderings.map(({ name, units }) => [name, units.length])).toEqual([
      ["clusters/prod", 3],
      ["clusters/staging", 2],
    ]);
  });

  it("lie in an artifact that is pushed from a subfolder, as a chart's values say", async () => {
    const folder = repository({
      "k8s/flux/values.yaml": { instance: { sync: { kind: "OCIRepository", path: "./prod" } } },
      "k8s/prod/app.yaml": kustomization("app", { sourceRef: { kind: "OCIRepository", name: "flux-system" } }),
      "k8s/app/a.yaml": configMap("a"),
    });
    const [rendering] = await testRenderer()({ folder });
    expect([rendering.name, unitNamed(rendering, "app").manifests[0].source.file]).toEqual([
      "k8s/prod",
      "k8s/app/a.yaml",
    ]);
  });

  it("come from a FluxInstance, with what a helmfile bootstraps", async () => {
    const sync = { kind: "OCIRepository", url: "oci://example.com/fleet", path: "fleet", name: "fleet" };
    const folder = repository({
      "bootstrap/instance.yaml": object("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", {
        spec: { sync },
      }),
      "bootstrap/helmfile.yaml":
        "releases:\n  - name: tls\n    chart: jetstack/cert-manager\n  - name: keda\n    chart: {{ .chart }}\n",
      "fleet/app.yaml": kustomization("app", { sourceRef: { kind: "OCIRepository", name: "fleet" } }),
      "app/keda.yaml": release("flux-system/keda"),
    });
    const [rendering] = await testRenderer()({ folder });
    expect(rendering.units.map(({ ref }) => ref.name)).toEqual(["fleet", "app", "keda"]);
    expect(rendering.bootstrapGroups).toEqual(expect.arrayContaining(["cert-manager.io", "keda.sh"]));
  });
});
