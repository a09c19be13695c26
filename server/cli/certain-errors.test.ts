import { describe, expect, it } from "vitest";
import { kustomization } from "@/e2e/support/builders/flux";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { repository } from "@/e2e/support/cli/repository";
import { object, REMOTE } from "@/e2e/support/builders/manifests";

const { wavegate } = builtCli();

const inFlux = (apiVersion, kind, name, fields) => object(apiVersion, kind, `flux-system/${name}`, fields);
const source = (kind, name, url) => inFlux("source.toolkit.fluxcd.io/v1", kind, name, { spec: { url } });
const release = (name, values = {}) => [
  source("OCIRepository", name, `oci://registry.example.com/charts/${name}`),
  inFlux("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, {
    spec: { chartRef: { kind: "OCIRepository", name }, values },
  }),
];
const estate = (units, files) => ({
  "prod/flux-system/gotk-sync.yaml": [
    source("GitRepository", "flux-system", REMOTE),
    kustomization("flux-system", { path: "./prod" }),
  ],
  "prod/units.yaml": units,
  ...files,
});
const alarmsIn = (folder) =>
  JSON.parse(wavegate(folder, "check", "--format", "json").stdout).findings.filter(
    ({ severity }) => severity !== "note",
  );
const linesIn = (files) => alarmsIn(repository(files).folder).map(({ severity, rule }) => `${severity} ${rule}`);

describe("a unit that substitutes from a Secret that only its grandchild makes", () => {
  const CIRCLE = estate(
    [kustomization("tenants", { postBuild: { substituteFrom: [{ kind: "Secret", name: "site-vars" }] } })],
    {
      "tenants/units.yaml": [
        kustomization("keeper", { wait: true }),
        kustomization("vars", { dependsOn: [{ name: "keeper" }] }),
      ],
      "keeper/release.yaml": release("keeper"),
      "vars/secret.yaml": inFlux("external-secrets.io/v1", "ExternalSecret", "site-vars"),
    },
  );
  const SEED = inFlux("v1", "Secret", "site-vars");

  it("is one error, with its shortest path", () => {
    expect(alarmsIn(repository(CIRCLE).folder)).toMatchObject([
      {
        severity: "error",
        path: [
          "Kustomization tenants cannot start without Secret site-vars from ExternalSecret site-vars.",
          "ExternalSecret site-vars comes from Kustomization vars.",
          "Kustomization vars comes from Kustomization tenants.",
        ],
      },
    ]);
  });

  it.each([
    ["by-hand/seed.yaml", SEED],
    ["scripts/up.sh", "kubectl -n flux-system create secret generic \\\n  site-vars --from-literal=A=hunter2"],
    ["Makefile", "up:\n\tsops -d secrets/site-vars.sops.yaml | kubectl apply -f -"],
    ["infra/cloud/k8s/main.tf", 'resource "kubernetes_secret" "vars" {\n  metadata {\n    name = "site-vars"\n  }\n}'],
    ["bootstrap/resources.yaml.j2", "kind: Secret\nmetadata:\n  name: site-vars\ndata: {{ values }}"],
  ])("is a warning beside %s, until its providers entry is pasted", (file, content) => {
    const { folder, write } = repository({ ...CIRCLE, [file]: content });
    const { status, stdout } = wavegate(folder, "check");
    expect(status).toBe(0);
    const text = stdout.replace(/\s+/g, " ");
    expect(text).toMatch(new RegExp(`warning.deadlock.*${file}:\\d+ suggests`));
    expect(text).not.toContain("hunter2");
    write({ "wavegate.yaml": /providers: \[.*?\]\]/.exec(text)[0] });
    expect(alarmsIn(folder)).toEqual([]);
  });

  it("stays an error beside files that supply nothing", () => {
    const files = {
      "scripts/show.sh":
        "kubectl apply -f other.yaml\nkubectl get secret site-vars\n# kubectl create secret generic site-vars",
      "tests/seed.yaml": SEED,
      "by-hand/elsewhere.yaml": { ...SEED, metadata: { name: "site-vars", namespace: "other" } },
      "vars/kustomization.yaml": { resources: ["secret.yaml"], patches: [{ path: "patch.yaml" }] },
      "vars/patch.yaml": inFlux("external-secrets.io/v1", "ExternalSecret", "site-vars", { spec: {} }),
    };
    expect(linesIn({ ...CIRCLE, ...files })).toEqual(["error deadlock"]);
  });
});

describe("a unit that holds a release and a resource of its API", () => {
  const edge = [...release("cert-manager", { crds: { enabled: true } }), inFlux("cert-manager.io/v1", "Issuer", "own")];
  const beside = (spec, url = "https://files.example.com/crds.yaml", edgeSpec = {}) =>
    estate([kustomization("edge", edgeSpec), kustomization("shop", spec)], {
      "edge/all.yaml": edge,
      "shop/kustomization.yaml": { resources: [url] },
    });

  it("is excused only by an unread unit that can bring the CRD first", () => {
    expect(linesIn(beside({}))).toEqual([]);
    expect(linesIn(beside({ dependsOn: [{ name: "edge" }] }))).toEqual(["error dry-run-blocked"]);
    expect(linesIn(beside({ kubeConfig: { secretRef: { name: "spoke" } } }))).toEqual(["error dry-run-blocked"]);
    const unnamed = "https://files.example.com/all.yaml";
    expect(linesIn(beside({}, unnamed))).toEqual(["error dry-run-blocked"]);
    expect(linesIn(beside({}, unnamed, { dependsOn: [{ name: "shop" }] }))).toEqual(["warning dry-run-blocked"]);
  });

  it.each([
    ["hack/up.sh", "helm install tls jetstack/cert-manager"],
    ["tofu/main.tf", 'command = "kustomize build . | kubectl apply -f -"\nworking_dir = "${path.module}/../edge/"'],
    ["hack/install-cert-manager.sh", 'kubectl apply -f "$MANIFEST"'],
  ])("is a warning beside %s, which installs the operator", (file, text) => {
    const files = {
      ...beside({ dependsOn: [{ name: "edge" }] }),
      [file]: text,
    };
    expect(alarmsIn(repository(files).folder)).toMatchObject([
      { severity: "warning", advice: expect.stringContaining("providers: [apiGroups: [cert-manager.io]]") },
    ]);
  });
});

it("a name that does not exist is not excused by an unread unit that waits for the one that names it", () => {
  const files = (spec) =>
    estate([kustomization("web", { dependsOn: [{ name: "typo" }] }), kustomization("shop", spec)], {
      "web/settings.yaml": inFlux("v1", "ConfigMap", "settings"),
      "shop/kustomization.yaml": { resources: ["https://files.example.com/all.yaml"] },
    });
  expect(linesIn(files({}))).toEqual([]);
  expect(linesIn(files({ dependsOn: [{ name: "web" }] }))).toEqual(["error unknown-dependency"]);
});
