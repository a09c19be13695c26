import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { STRICT_APPLICATION_SCRIPT } from "@/lib/controllers/argocd/fixes/health-scripts";
import {
  APP_OF_APPS,
  BLOCKED,
  CERT_MANAGER,
  certManagerRelease,
  FLUX_ROOT,
  ISSUER,
  kustomizeFile,
  SUBSCRIPTION,
} from "@/e2e/support/builders/repositories";
import { kustomization } from "@/e2e/support/builders/flux";
import { application, argoSettings } from "@/e2e/support/builders/argocd";
import { annotated, crd, inWave, object, skippingDryRun, yaml } from "@/e2e/support/builders/manifests";
import { repository } from "@/e2e/support/cli/repository";
import { loadEstates, rendererFor } from "@/server/engine/load-estates";
import { scratchFolder } from "@/e2e/support/render/repository";
import { Fixer } from "./fixer";

function openFixer({ folder }, options = {}) {
  const source = { repo: folder, offline: true, cacheDir: scratchFolder(), ...options };
  const renderer = rendererFor(source);
  return Fixer.open(folder, (overlay) => loadEstates({ ...source, overlay }, renderer));
}

/** Fixes the worst finding, applies the patch with Git, and reads the folder again. */
async function fixed(files, rule, options = {}) {
  const repo = repository(files);
  const fixer = await openFixer(repo, options);
  const before = fixer.findings();
  expect(before[0].rule).toBe(rule);
  const fix = await fixer.fix(before[0]);
  const patch = fixer.patch();
  expect(repo.git(["status", "--porcelain"])).toBe("");
  if (fix.status === "manual") return { fix, patch };
  repo.git(["apply"], patch);
  const after = (await openFixer(repo, options)).findings();
  expect(after.filter(({ severity }) => severity !== "note")).toEqual([]);
  if (fix.status === "checked")
    expect(before.slice(1).map(({ id }) => id)).toEqual(expect.arrayContaining(after.map(({ id }) => id)));
  return { fix, patch, ...repo };
}

const pod = (spec) => ({ template: { spec: { containers: [{ name: "main", image: "shop", ...spec }] } } });
const USES_SECRET = pod({ envFrom: [{ secretRef: { name: "db" } }] });
const SECRET = object("v1", "Secret", "db", { stringData: { url: "canary-value" } });
const STRICT = {
  "settings.yaml": yaml(
    argoSettings({ "resource.customizations.health.argoproj.io_Application": STRICT_APPLICATION_SCRIPT }),
  ),
};
const shop = (text) => ({ "apps/shop.yaml": yaml(application("shop")), "shop/all.yaml": text });
const LATE_SECRET = yaml(object("apps/v1", "Deployment", "shop", { spec: USES_SECRET }), inWave(1, SECRET));

describe("a checked fix for Argo CD", () => {
  it("moves a resource to a later wave, and keeps comments and line ends", async () => {
    const text = `\uFEFF# The shop\n${LATE_SECRET.replace("name: shop\n", "name: shop # kept\n")}`.replaceAll(
      "\n",
      "\r\n",
    );
    const { fix, read } = await fixed(shop(text), "deadlock");
    expect(fix).toMatchObject({ status: "checked", steps: ["Move Deployment shop to wave 2."] });
    expect(read("shop/all.yaml")).toBe(
      text.replace("kept\r\n", 'kept\r\n  annotations:\r\n    argocd.argoproj.io/sync-wave: "2"\r\n'),
    );
  });

  it("puts a PreSync hook between its Secret and the rest, and shows no Secret's value", async () => {
    const hook = annotated(object("batch/v1", "Job", "migrate", { spec: USES_SECRET }), {
      "argocd.argoproj.io/hook": "PreSync",
    });
    const { fix, patch } = await fixed(
      shop(yaml(SECRET, hook, object("apps/v1", "Deployment", "shop", { spec: pod() }))),
      "deadlock",
    );
    expect(fix.steps).toEqual([
      "Make Job migrate a Sync hook in wave -1, between Secret db (moved to wave -2) and the rest.",
    ]);
    expect(patch).toContain("stringData:");
    expect(patch).not.toContain("canary");
  });

  it("skips the dry run, then closes the leak behind it with a Job that its kustomization lists", async () => {
    const { fix, read } = await fixed(
      { ...BLOCKED, "tls/kustomization.yaml": kustomizeFile("operator.yaml", "issuer.yaml") },
      "dry-run-blocked",
    );
    expect(fix).toMatchObject({
      status: "checked",
      steps: [expect.stringMatching(/^Skip the dry run/), expect.stringMatching(/^Add a Job/)],
    });
    expect(read("tls/kustomization.yaml")).toBe(
      kustomizeFile("operator.yaml", "issuer.yaml", "wait-for-cert-manager.yaml"),
    );
    expect(read("tls/wait-for-cert-manager.yaml").match(/^kind: .*/gm)).toEqual(
      ["ServiceAccount", "Role", "RoleBinding", "Job"].map((kind) => `kind: ${kind}`),
    );
  });

  it("gives CRDs an Application of their own, when theirs cannot go first", async () => {
    const { fix, patch } = await fixed(
      {
        ...STRICT,
        "root.yaml": APP_OF_APPS["root.yaml"],
        "apps/all.yaml": yaml(application("gadgets"), inWave(1, application("widgets"))),
        "gadgets/all.yaml": yaml(crd("Gadget"), object("example.com/v1", "Widget", "one")),
        "widgets/crd.yaml": yaml(crd("Widget")),
        "widgets/gadget.yaml": yaml(object("example.com/v1", "Gadget", "two")),
      },
      "deadlock",
    );
    expect(fix).toMatchObject({
      status: "checked",
      steps: ["Move the 1 CRD of Application widgets to an Application of their own, in wave -1."],
    });
    expect(patch).toContain("rename to widgets-crds/crd.yaml");
  });

  const chart = (helm) =>
    yaml(application("argocd", { repoURL: "https://charts.example.com", chart: "argo-cd", helm })).replace(
      "namespace: default",
      "namespace: argocd",
    );
  const operatorResource = (spec) => yaml(object("argoproj.io/v1beta1", "ArgoCD", "argocd", { spec }, "argocd"));
  const KEY = "resource.customizations.health.argoproj.io_Application";
  it.each([
    ["argocd-cm", { "argocd.yaml": yaml(argoSettings()) }, `\n+  ${KEY}: |`],
    [
      "argocd-cm, over a hopeful script",
      { "argocd.yaml": yaml(argoSettings({ [KEY]: 'hs = {}\nreturn { status = "Healthy" }\n' })) },
      "\n-    hs = {}",
    ],
    [
      "a chart's valuesObject",
      { "apps/argocd.yaml": chart({ valuesObject: { configs: { cm: { "exec.enabled": true } } } }) },
      `\n+            ${KEY}: |`,
    ],
    [
      "a chart's values text",
      { "apps/argocd.yaml": chart({ values: "configs:\n  cm:\n    exec.enabled: true\n" }) },
      `\n+            ${KEY}: |`,
    ],
    [
      "a values file",
      {
        "argocd/values.yaml": yaml({ "argo-cd": { configs: { cm: { "exec.enabled": true } } } }),
        "argocd/Chart.yaml": yaml({
          apiVersion: "v2",
          name: "argocd",
          version: "1.0.0",
          dependencies: [{ name: "argo-cd", version: "8.0.0", repository: "https://charts.example.com" }],
        }),
        "apps/argocd.yaml": yaml(application("argocd")),
      },
      `\n+      ${KEY}: |`,
    ],
    [
      "an ArgoCD resource",
      { "argocd.yaml": operatorResource({ ha: { enabled: false } }) },
      "\n+  resourceHealthChecks:\n+    - group: argoproj.io",
    ],
  ])("writes a strict health check into %s", async (_, settings, added) => {
    const { fix, patch } = await fixed({ ...APP_OF_APPS, ...settings }, "leaky-gate");
    expect(fix.status).toBe("checked");
    expect(patch).toContain(added);
  });

  it("changes the values of a chart that is at hand, not the argocd-cm that it renders", async () => {
    const template = `${yaml(argoSettings(null)).replace("data: null", "data:")}{{- toYaml .Values.configs.cm | nindent 2 }}\n`;
    const { fix, read } = await fixed(
      {
        ...APP_OF_APPS,
        "apps/argocd.yaml": chart({ releaseName: "argocd" }),
        "vendor/Chart.yaml": "apiVersion: v2\nname: argo-cd\nversion: 8.0.0\n",
        "vendor/values.yaml": "configs:\n  cm:\n    url: https://argocd.example.com\n",
        "vendor/templates/cm.yaml": template,
        "wavegate.yaml": "charts:\n  argo-cd: vendor\n",
      },
      "leaky-gate",
    );
    expect(fix.status).toBe("checked");
    expect(read("apps/argocd.yaml")).toContain(`valuesObject:\n        configs:\n          cm:\n            ${KEY}: |`);
  });

  it("puts a wildcard into extraConfig", async () => {
    const makers = ["Vault", "Bucket"].map((kind) => object("example.com/v1", kind, kind.toLowerCase()));
    const needs = makers.map(({ kind }) => ({ consumer: { kind: "ConfigMap" }, provider: { kind }, moment: "apply" }));
    const files = shop(yaml(crd("Vault"), crd("Bucket"), ...makers, inWave(1, object("v1", "ConfigMap", "shop"))));
    const { fix, patch } = await fixed(
      { ...files, "argocd.yaml": operatorResource({ ha: { enabled: false } }), "wavegate.yaml": yaml({ needs }) },
      "leaky-gate",
    );
    expect(fix.status).toBe("checked");
    expect(patch).toContain("+  extraConfig:\n+    resource.customizations: |\n+      example.com/*:");
  });

  it("takes an AppProject along with the Application that moves ahead of it", async () => {
    const operator = { ...CERT_MANAGER, spec: { ...CERT_MANAGER.spec, project: "platform" } };
    const project = object("argoproj.io/v1alpha1", "AppProject", "platform", { spec: {} }, "argocd");
    const { fix } = await fixed(
      {
        ...APP_OF_APPS,
        ...STRICT,
        "apps/platform.yaml": yaml(project, operator),
        // No patch can pass through the anchor, so the provider is the one to move.
        "apps/issuers.yaml": yaml(application("issuers")).replace(
          "metadata:\n",
          "metadata:\n  labels: &none {}\n  annotations: *none\n",
        ),
      },
      "unordered",
    );
    expect(fix.status).toBe("checked");
    expect(fix.steps).toEqual(["Move Application cert-manager to wave -1.", "Move AppProject platform to wave -2."]);
  });

  it("falls back on endless retries for a race that nothing can order", async () => {
    const files = { "apps/all.yaml": yaml(CERT_MANAGER, application("issuers")), "issuers/issuer.yaml": yaml(ISSUER) };
    const { fix, read } = await fixed(files, "unordered");
    expect(fix).toMatchObject({ status: "softened", leaves: [expect.stringContaining("ClusterIssuer self-signed")] });
    expect(read("apps/all.yaml")).toMatch(/automated:\n {6}selfHeal: true\n {4}retry:\n {6}limit: -1\n$/);
  });
});

describe("a checked fix for Flux", () => {
  const units = (...definitions) => ({
    ...FLUX_ROOT,
    "cluster/units.yaml": yaml(...definitions),
    "tls/release.yaml": certManagerRelease(),
  });

  it("makes a dependency wait", async () => {
    const files = {
      ...units(kustomization("tls"), kustomization("issuers", { dependsOn: [{ name: "tls" }] })),
      "issuers/issuer.yaml": yaml(ISSUER),
    };
    expect((await fixed(files, "leaky-gate")).fix).toMatchObject({
      status: "checked",
      steps: ["Set wait: true on Kustomization tls."],
    });
  });

  it("adds a dependency", async () => {
    const files = {
      ...units(kustomization("tls", { wait: true }), kustomization("issuers")),
      "issuers/issuer.yaml": yaml(ISSUER),
    };
    const { fix, read } = await fixed(files, "unordered");
    expect(fix.status).toBe("checked");
    expect(read("cluster/units.yaml")).toMatch(/dependsOn:\n {4}- name: tls\n$/);
  });

  it("splits a Kustomization, and takes the file out of its list", async () => {
    const files = {
      ...units(kustomization("tls")),
      "tls/issuer.yaml": yaml(ISSUER),
      "tls/kustomization.yaml": kustomizeFile("issuer.yaml", "release.yaml"),
    };
    const { fix, read } = await fixed(files, "dry-run-blocked");
    expect(fix).toMatchObject({
      status: "checked",
      steps: [expect.stringMatching(/^Split /), "Set wait: true on Kustomization tls."],
    });
    expect(read("tls/kustomization.yaml")).toBe(kustomizeFile("release.yaml"));
    expect(read("tls-resources/issuer.yaml")).toBe(yaml(ISSUER));
  });

  it("splits a file", async () => {
    const files = { ...units(kustomization("tls")), "tls/release.yaml": `${yaml(ISSUER)}---\n${certManagerRelease()}` };
    const { read } = await fixed(files, "dry-run-blocked");
    expect([read("tls/release.yaml"), read("tls-resources/release.yaml")]).toEqual([
      certManagerRelease(),
      yaml(ISSUER),
    ]);
  });

  it("does not move what would then render otherwise", async () => {
    const overlay = `${kustomizeFile("issuer.yaml", "release.yaml")}commonAnnotations:\n  argocd.argoproj.io/compare-options: IgnoreExtraneous\n`;
    const { fix, patch } = await fixed(
      { ...units(kustomization("tls")), "tls/issuer.yaml": yaml(ISSUER), "tls/kustomization.yaml": overlay },
      "dry-run-blocked",
    );
    expect([fix.status, patch]).toEqual(["manual", ""]);
    expect(fix.obstacle).toContain("would make ClusterIssuer self-signed render differently in its new place.");
  });
});

describe("no patch is offered", () => {
  it("for a template, but what to change is", async () => {
    const { fix } = await fixed(
      {
        "apps/tls.yaml": BLOCKED["apps/tls.yaml"],
        "tls/Chart.yaml": "apiVersion: v2\nname: tls\nversion: 1.0.0\n",
        "tls/templates/all.yaml": yaml(SUBSCRIPTION, inWave(1, skippingDryRun(ISSUER))),
      },
      "leaky-gate",
    );
    expect(fix).toMatchObject({
      status: "manual",
      obstacle: "Subscription cert-manager comes from a template, tls/templates/all.yaml.",
      snippet: expect.stringContaining("kind: Job"),
    });
  });

  it("for an edit that an overlay overrules", async () => {
    const patches = ["Deployment", "Secret"].map((kind, wave) => ({
      target: { kind },
      patch: yaml(inWave(wave, object("v1", kind, "any"))),
    }));
    const { fix } = await fixed(
      { ...shop(LATE_SECRET), "shop/kustomization.yaml": kustomizeFile("all.yaml") + yaml({ patches }) },
      "deadlock",
    );
    expect(fix.obstacle).toBe(
      'Wavegate tried "Move Deployment shop to wave 2", which would leave this finding as it is.',
    );
  });

  it("where the finding would go only because its unit broke", async () => {
    const repo = repository(shop(LATE_SECRET));
    const source = { repo: repo.folder, offline: true, cacheDir: scratchFolder() };
    const broken = new Map([["shop/all.yaml", "kind: ["]]);
    const fixer = await Fixer.open(repo.folder, (overlay) =>
      loadEstates({ ...source, overlay: overlay.size > 0 ? broken : overlay }),
    );
    const fix = await fixer.fix(fixer.findings()[0]);
    expect([fix.status, fixer.patch()]).toEqual(["manual", ""]);
    expect(fix.obstacle).toMatch(/which would (leave Application shop unread|take .* out of Application shop)/);
  });

  it("for a file of another repository, and says whose the folder is", async () => {
    const elsewhere = "https://git.example.com/team/shop.git";
    const other = repository({ "shop/all.yaml": LATE_SECRET });
    const { fix } = await fixed(
      {
        "apps/shop.yaml": yaml(application("shop", { repoURL: elsewhere, path: "shop" })),
      },
      "deadlock",
      { repos: { [elsewhere]: other.folder } },
    );
    expect(fix.obstacle).toContain(
      `This folder's remote is https://git.example.com/platform/gitops.git, and Application shop syncs from ${elsewhere}.`,
    );
  });

  it("for settings that are out of reach", async () => {
    const { fix } = await fixed(APP_OF_APPS, "leaky-gate");
    expect(fix).toMatchObject({ status: "manual", obstacle: "Argo CD's settings were not found in this repository." });
  });

  it("for a file that Git cannot patch", async () => {
    const { fix } = await fixed(shop(Buffer.from(`\uFEFF${LATE_SECRET}`, "utf16le")), "deadlock");
    expect(fix.obstacle).toBe("shop/all.yaml is not UTF-8, so Git takes it for a binary file.");
  });

  it("through a symbolic link", async () => {
    const repo = repository({ ...shop(""), "shared.txt": LATE_SECRET });
    symlinkSync("../shared.txt", join(repo.folder, "shop/link.yaml"));
    const fixer = await openFixer(repo);
    expect((await fixer.fix(fixer.findings()[0])).obstacle).toMatch(/symbolic link/);
  });

  it("for a file that changed between its analysis and the search", async () => {
    const repo = repository(shop(LATE_SECRET));
    const fixer = await openFixer(repo);
    repo.write({ "shop/all.yaml": `${LATE_SECRET}# edited\n` });
    const fix = await fixer.fix(fixer.findings()[0]);
    expect(fix).toMatchObject({ status: "manual", obstacle: expect.stringMatching(/has changed since it was read/) });
    expect(fixer.patch()).toBe("");
  });

  it("for a file that changed since it was read", async () => {
    const repo = repository(shop(LATE_SECRET));
    const fixer = await openFixer(repo);
    await fixer.fix(fixer.findings()[0]);
    repo.write({ "shop/all.yaml": `# edited\n${LATE_SECRET}` });
    expect(() => fixer.patch()).toThrow("shop/all.yaml has changed since it was read.");
  });
});
