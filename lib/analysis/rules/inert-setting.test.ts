import { expect, test } from "vitest";
import { analyze } from "../analyze";
import { argoUnits } from "@/lib/controllers/argocd/units";
import { estateOf as fluxEstate, kustomization, release } from "@/e2e/support/builders/flux";
import { alarmsOf, app, estateOf, lineOf, reportOf, wavesOf } from "@/e2e/support/builders/estates";
import { liveReport, syncing } from "@/e2e/support/builders/live-estates";
import {
  annotated,
  certManagerChart,
  configMap,
  deployment,
  inWave,
  issuer,
  namespace,
  object,
} from "@/e2e/support/builders/manifests";

const reasonsOf = (manifest, options = {}) =>
  reportOf(app("shop", [manifest], options)).findings.map(({ reason }) => reason);

test.each([
  [{ "argocd.argoproj.io/sync-wave": "1.5" }, "unreadable-wave"],
  [{ "argocd.argoproj.io/syncwave": "3" }, "misspelled-sync-wave"],
  [{ "argoproj.io/sync-wave": "3" }, "misspelled-sync-wave"],
  [{ "argocd.argoproj.io/hook": "presync" }, "unknown-hook"],
  [{ "argocd.argoproj.io/sync-options": "SkipDryRunOnMissingResources=true" }, "misspelled-option"],
])("%j does nothing", (annotations, reason) => {
  expect(reasonsOf(annotated(configMap("a"), annotations))).toEqual([reason]);
});

test.each([
  { "argocd.argoproj.io/sync-wave": "005" },
  { "helm.sh/hook": "test" },
  { "argocd.argoproj.io/hook": "Skip" },
  { "example.com/wave": "3" },
])("%j is fine", (annotations) => {
  expect(reasonsOf(annotated(configMap("a"), annotations))).toEqual([]);
});

test("a wave must be an annotation of the object itself", () => {
  const wave = { "argocd.argoproj.io/sync-wave": "2" };
  expect(reasonsOf({ ...configMap("a"), metadata: { name: "a", labels: wave } })).toEqual(["misplaced-sync-wave"]);
  expect(reasonsOf({ ...deployment("a"), spec: { template: { metadata: { annotations: wave } } } })).toEqual([
    "misplaced-sync-wave",
  ]);
});

const set = (strategy) => {
  const labelled = (unit, tier) => ({
    ...unit,
    definition: { ...unit.definition, metadata: { ...unit.definition.metadata, labels: { tier } } },
  });
  const contents = [
    labelled(app("cert-manager", [], { wave: -1, unread: [certManagerChart()] }), "operators"),
    labelled(app("issuers", [issuer()]), "config"),
  ];
  return {
    ...app("addons", contents),
    definition: object("argoproj.io/v1alpha1", "ApplicationSet", "addons", { spec: { strategy } }, "argocd"),
  };
};

test("waves on generated Applications do nothing, but RollingSync steps hold", () => {
  expect(alarmsOf(set(undefined)).sort()).toEqual([
    "warning inert-setting > ApplicationSet/addons",
    "warning unordered Application/cert-manager > ClusterIssuer/self-signed",
  ]);
  const steps = ["operators", "config"].map((tier) => ({
    matchExpressions: [{ key: "tier", operator: "In", values: [tier] }],
  }));
  const rolling = set({ type: "RollingSync", rollingSync: { steps } });
  expect(wavesOf(rolling)).toEqual(["Step 1: cert-manager", "Step 2: issuers"]);
  expect(alarmsOf(rolling)).toEqual([]);
});

test("an Application that no RollingSync step selects waits for a person", () => {
  const rolling = (...steps) => set({ type: "RollingSync", rollingSync: { steps } });
  const tier = (operator, ...values) => ({ matchExpressions: [{ key: "tier", operator, values }] });
  const report = reportOf(rolling(tier("In", "config")));
  expect(report.findings.map(lineOf)).toContain("warning inert-setting > Application/cert-manager");
  expect(report.findings.find(({ rule }) => rule === "leaky-gate").advice.join()).toContain("a RollingSync step that");
  expect(wavesOf(rolling(tier("Exists"), tier("NotIn", "config")))).toEqual([
    "Generate 0: issuers",
    "Step 2: cert-manager",
  ]);
  expect(wavesOf(rolling({ matchLabels: { tier: "none" } }))).toEqual(["Step 1: cert-manager issuers"]);
  const automated = (unit) => argoUnits(estateOf(unit)).map((one) => `${one.ref.name} ${one.automated}`);
  expect(automated(rolling(tier("In", "config")))).toEqual(["addons true", "cert-manager false", "issuers true"]);
});

test("waves on live Applications that nothing applies do nothing", () => {
  const apps = [app("db", [], { wave: -1 }), app("web")];
  expect(
    liveReport(
      apps,
      apps.map((unit) => syncing(unit, "Succeeded")),
    ).findings.map(lineOf),
  ).toEqual(["warning inert-setting > Application/db"]);
});

test("a wave on the template of an ApplicationSet does not order it among its siblings", () => {
  const set = (name, wave) => ({
    definition: object("argoproj.io/v1alpha1", "ApplicationSet", name, { spec: {} }, "argocd"),
    contents: [app(`${name}-one`, [configMap("a")], { wave })],
    unread: [],
    failures: [],
  });
  expect(alarmsOf(app("root", [set("operators", -1), set("shops")]))).toEqual([
    "warning inert-setting > ApplicationSet/operators",
  ]);
  const placed = set("operators", -1);
  placed.definition = inWave(-1, placed.definition);
  expect(alarmsOf(app("root", [placed, set("shops")]))).toEqual([]);
  expect(alarmsOf(app("root", [set("operators", 1), set("shops", 1)]))).toEqual([]);
});

test.each([
  ["waits for them", {}, "web", "note"],
  ["does not wait", { install: { disableWait: true } }, "web", "warning"],
  ["goes to another namespace", {}, "other", "warning"],
])("healthChecks beside wait, on the workloads of a release that %s", (_, spec, namespace, severity) => {
  const web = release("web/web", spec);
  const healthChecks = [{ kind: "Deployment", name: "web", namespace }];
  const { findings } = analyze(fluxEstate([[kustomization("web", { wait: true, healthChecks }), web], [web]]));
  expect(findings.map(lineOf)).toEqual([`${severity} inert-setting > Kustomization/web`]);
});

test("a Namespace in a later wave is hoisted for a chart that was not read", () => {
  const late = inWave(1, namespace("certs"));
  expect(alarmsOf(app("certs", [late], { unread: [certManagerChart()] }))).toEqual([]);
});
