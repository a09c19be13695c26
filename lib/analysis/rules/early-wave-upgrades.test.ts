import { describe, expect, test } from "vitest";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import { ago, estateOf as fluxEstate, kustomization, release } from "@/e2e/support/builders/flux";
import {
  applied,
  at,
  establishedCrd,
  liveEstate,
  nowLines,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { configMap, widget, widgetCrd, widgetOperator } from "@/e2e/support/builders/manifests";
import { analyze } from "../analyze";
import { remember } from "../seen";

const earlyWaves = (report) => report.findings.filter(({ rule }) => rule === "early-wave");

/** Its old Pod serves, and its new one has not come up. */
function rollingOut(namespace, began) {
  const deployment = runningDeployment("widget-operator", namespace, "ready");
  const progress = { type: "Progressing", status: "True", reason: "ReplicaSetUpdated", lastUpdateTime: began };
  const conditions = [deployment.status.conditions[0], progress];
  return { ...deployment, status: { ...deployment.status, replicas: 2, conditions } };
}

describe("Argo CD", () => {
  const operator = app("operator", [widgetCrd(), widgetOperator("operator")], { wave: -1 });
  const said = (manifest, word) => ({ ...result(manifest, "Succeeded"), message: `it ${word}` });
  const serving = runningDeployment("widget-operator", "operator", "ready");
  const upgrading = [syncing(operator, "Succeeded", [], { minutes: 30.2 }), rollingOut("operator", at(30.3))];

  function estate(first, { word = "configured", contents = widget(), rootAt = 30, ...options } = {}) {
    const shop = app("shop", [contents]);
    const root = app("root", [operator, shop]);
    const results = [said(operator.definition, "configured"), said(shop.definition, word)];
    const objects = [
      syncing(root, "Succeeded", results, { minutes: rootAt, finishedAt: at(rootAt + 0.5) }),
      syncing(shop, "Succeeded", [], { minutes: 30.1 }),
      applied(contents, "shop"),
    ];
    const checks = { "argoproj.io/Application": { proves: "readiness", passesStaleStatus: true } };
    return liveEstate(root, [objects, first, establishedCrd()], { minutes: 32, checks, ...options });
  }

  test.each([
    ["has not begun its sync", [syncing(operator, "Succeeded", [], { sync: { status: "OutOfSync" } }), serving]],
    ["is syncing", [syncing(operator, "Running", [], { minutes: 30.2 }), serving]],
    ["is rolling out", upgrading],
  ])("a wave is early while the operator %s", (_, first) => {
    const report = analyze(estate(first));
    expect(nowLines(report)).toEqual(["error early-wave Deployment/widget-operator > Widget/first"]);
    const [finding] = earlyWaves(report);
    expect(finding.since).toBe(Date.parse(at(30.1)));
    expect(wordsOf(finding)).toContain(
      "Wave 0 went ahead while widget-operator in wave -1 is not ready at its new spec",
    );
    const { waves } = report.units().find(({ ref }) => ref.name === "root");
    expect(waves).toMatchObject([{ progress: { ready: false }, gate: { leakingNow: true } }, { state: "ran-ahead" }]);
  });

  test("with no known need it is a warning", () => {
    expect(nowLines(analyze(estate(upgrading, { contents: configMap("a") })))).toEqual([
      "warning early-wave Application/operator > Application/shop",
    ]);
  });

  test.each([
    ["the later wave had nothing to change", upgrading, { word: "unchanged" }],
    ["the rollout is over", [upgrading[0], serving], {}],
    ["someone restarts the operator later", [upgrading[0], rollingOut("operator", at(40))], { minutes: 41 }],
    [
      "the operator syncs by itself later",
      [syncing(operator, "Running", [], { minutes: 40 }), serving],
      { minutes: 41 },
    ],
  ])("none is early when %s", (_, first, options) => {
    expect(earlyWaves(analyze(estate(first, options)))).toEqual([]);
  });

  test("it outlasts the parent's next sync, and ends as a note of the same time", () => {
    const during = estate(upgrading);
    const seen = remember(during, analyze(during));
    const since = Date.parse(at(30.1));
    const next = estate(upgrading, { seen, word: "unchanged", rootAt: 33, minutes: 34 });
    expect(earlyWaves(analyze(next))).toMatchObject([{ severity: "error", since }]);
    expect(earlyWaves(analyze(estate([upgrading[0], serving], { seen })))).toMatchObject([{ severity: "note", since }]);
  });
});

describe("Flux", () => {
  const placed = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace: "default" } });
  const changed = (seconds) => ({
    conditions: [{ type: "Ready", status: "True", lastTransitionTime: ago(5) }],
    history: [{ lastReconciledStatus: "ReconciliationSucceeded", firstReconciled: ago(seconds) }],
  });

  function linesWith(shopChanged, deployment, hasRoot = true) {
    const units = [
      kustomization("widgets", {}, changed(120)),
      kustomization("shop", { dependsOn: [{ name: "widgets" }] }, changed(shopChanged)),
    ];
    const git = [
      [units[0], ...[widgetCrd(), ...widgetOperator("default")].map(placed)],
      [units[1], placed(widget())],
    ];
    const root = kustomization("root");
    const live = [...units, establishedCrd(), deployment, applied(widget(), "default")];
    return nowLines(analyze(fluxEstate(hasRoot ? [[root, ...units], ...git] : git, live))).filter((line) =>
      line.includes("early-wave"),
    );
  }

  test("a dependent that is changed during the rollout is early, and one that is left alone is not", () => {
    const deployment = rollingOut("default", ago(119));
    expect(linesWith(100, deployment)).toEqual(["error early-wave Deployment/widget-operator > Widget/first"]);
    expect(linesWith(100, deployment, false)).toEqual(linesWith(100, deployment));
    expect(linesWith(3000, deployment)).toEqual([]);
    expect(linesWith(100, runningDeployment("widget-operator", "default", "ready"))).toEqual([]);
  });

  test("so is one that is changed after a release got its new spec, and before its upgrade began", () => {
    const upgrading = { conditions: [{ type: "Ready", status: "Unknown", lastTransitionTime: ago(90) }] };
    const operator = release("default/operator", {}, upgrading);
    const widgets = kustomization("widgets", {}, changed(120));
    const shop = kustomization("shop", { dependsOn: [{ name: "widgets" }] }, changed(115));
    const git = [
      [kustomization("root"), widgets, shop],
      [widgets, operator],
      [operator, ...[widgetCrd(), ...widgetOperator("default")].map(placed)],
      [shop, placed(widget())],
    ];
    const objects = [establishedCrd(), rollingOut("default", ago(89)), applied(widget(), "default")];
    expect(nowLines(analyze(fluxEstate(git, [widgets, shop, operator, ...objects])))).toContainEqual(
      expect.stringMatching(/^error early-wave .* > Widget\/first$/),
    );
  });
});
