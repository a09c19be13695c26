import { describe, expect, test } from "vitest";
import { app, reportOf, wordsOf } from "@/e2e/support/builders/estates";
import { estateOf as fluxEstate, kustomization, release } from "@/e2e/support/builders/flux";
import {
  applied,
  condition,
  establishedCrd,
  liveReport,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import {
  configMap,
  deployment,
  inWave,
  object,
  skippingDryRun,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";
import { analyze } from "@/lib/analysis/analyze";

const hidden = ({ findings }) => findings.filter(({ rule }) => rule === "stale-gate" || rule === "silent-omission");

/** It is a note in Git and on a cluster that shows no harm, and a warning where `words` can be said. */
function expectEscalation(reason, { git, harmless, bitten }, words) {
  for (const report of [git, harmless]) expect(hidden(report)).toMatchObject([{ reason, severity: "note" }]);
  expect(hidden(bitten)).toMatchObject([{ id: hidden(git)[0].id, severity: "warning", when: "now" }]);
  expect(wordsOf(hidden(bitten)[0])).toContain(words);
}

const readyWidget = applied(widget(), "shop", { conditions: [condition("Ready", true)] });
const changed = (manifest, outcome) => ({ ...result(manifest, outcome), message: "configured" });

describe("on an upgrade", () => {
  test("a stale Healthy opens a gate", () => {
    const operator = inWave(-1, object("platform.example.com/v1", "Install", "widgets"));
    const shop = app("shop", [operator, skippingDryRun(widget())]);
    const options = {
      checks: { "platform.example.com/Install": { proves: "readiness", passesStaleStatus: true } },
      config: {
        providers: [
          { by: { kind: "Install" }, apiGroups: ["widgets.example.com"] },
          { apiGroups: ["platform.example.com"] },
        ],
      },
    };
    const live = (observedGeneration) => {
      const install = applied(operator, "shop", { observedGeneration, conditions: [condition("Ready", true)] });
      const resources = [
        {
          group: "platform.example.com",
          kind: "Install",
          namespace: "shop",
          name: "widgets",
          health: { status: "Healthy" },
        },
      ];
      const sync = syncing(shop, "Succeeded", [changed(operator, "Succeeded"), changed(widget(), "Running")], {
        status: { resources },
      });
      return liveReport(
        shop,
        [sync, { ...install, metadata: { ...install.metadata, generation: 2 } }, establishedCrd(), readyWidget],
        options,
      );
    };
    expectEscalation(
      "stale-status",
      { git: reportOf(shop, options), harmless: live(2), bitten: live(1) },
      "changed Install widgets and went on",
    );
  });

  test("a child Application is still Healthy at its old revision", () => {
    const widgets = app("widgets", [widgetCrd(), widgetOperator("widgets")], { wave: -1 });
    const shop = app("shop", [widget()]);
    const root = app("root", [widgets, shop]);
    const options = {
      checks: { "argoproj.io/Application": { proves: "readiness", passesStaleStatus: true } },
      minutes: 31,
    };
    const live = (minutes) =>
      liveReport(
        root,
        [
          ...[
            syncing(root, "Succeeded"),
            syncing(widgets, "Running", [], { minutes: 30 }),
            syncing(shop, "Succeeded", [], { minutes }),
          ],
          ...[establishedCrd(), runningDeployment("widget-operator", "widgets", "ready"), readyWidget],
        ],
        options,
      );
    expectEscalation(
      "old-revision",
      { git: reportOf(root, { checks: options.checks }), harmless: live(0), bitten: live(30) },
      "Application shop has gone ahead",
    );
  });

  test("a Flux dependency is still Ready at its old revision, unless both have one source", () => {
    const placed = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace: "default" } });
    const install = [widgetCrd(), ...widgetOperator("default")].map(placed);
    const reasons = (first, second) =>
      hidden(
        analyze(
          fluxEstate([
            [first, ...install],
            [second, placed(widget())],
          ]),
        ),
      ).map(({ reason, severity }) => `${severity} ${reason}`);
    const dependsOn = [{ name: "widgets" }];
    const other = { kind: "GitRepository", name: "other" };
    expect(reasons(kustomization("widgets", { wait: true }), kustomization("shop", { dependsOn }))).toEqual([]);
    expect(
      reasons(kustomization("widgets", { wait: true }), kustomization("shop", { dependsOn, sourceRef: other })),
    ).toEqual(["note old-revision"]);
    expect(reasons(release("default/widgets"), release("default/shop", { dependsOn }))).toEqual(["note old-revision"]);
  });

  test("a retry with ApplyOutOfSyncOnly walks past the operator", () => {
    const syncPolicy = { syncOptions: ["ApplyOutOfSyncOnly=true"] };
    const shop = app("shop", [inWave(-1, widgetCrd(), widgetOperator("shop")), widget()], { syncPolicy });
    const live = (state) =>
      liveReport(shop, [
        syncing(shop, "Succeeded", [changed(widget(), "Running")], { retryCount: 1 }),
        ...[establishedCrd(), runningDeployment("widget-operator", "shop", state), readyWidget],
      ]);
    expectEscalation(
      "retry-skips-synced",
      { git: reportOf(shop), harmless: live("ready"), bitten: live("starting") },
      "Attempt 2 left out Deployment widget-operator",
    );
  });
});

describe("green but wrong", () => {
  test("a chart leaves a resource out while its API is absent", () => {
    const crds = app("crds", [widgetCrd()]);
    const shop = app("shop", [configMap("a"), widget()], { probedApis: ["widgets.example.com/v1"] });
    const crd = applied(widgetCrd(), "", establishedCrd().status, 1);
    const live = (...more) =>
      liveReport([crds, shop], [syncing(crds, "Succeeded"), syncing(shop, "Succeeded"), crd, ...more]);
    expectEscalation(
      "api-probe",
      { git: reportOf([crds, shop]), harmless: live(readyWidget), bitten: live() },
      "Widget first does not exist",
    );
  });

  test("Pods are admitted before their injector is up", () => {
    const rules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
    const apps = (objectSelector) => [
      app("mesh", [
        widgetOperator("mesh"),
        widgetWebhook("mesh", { rules, objectSelector, failurePolicy: "Ignore" }, "MutatingWebhookConfiguration"),
      ]),
      app("shop", [deployment("web")]),
    ];
    const optIn = apps({ matchLabels: { app: "web" } });
    const live = (units, ...containers) => {
      const pod = applied(
        object("v1", "Pod", "web-1", { spec: { containers: containers.map((name) => ({ name })) } }),
        "shop",
      );
      const running = { ...pod, metadata: { ...pod.metadata, labels: { app: "web" } } };
      return liveReport(units, [runningDeployment("widget-operator", "mesh", "ready", 1), running]);
    };
    expectEscalation(
      "pods-before-injector",
      { git: reportOf(optIn), harmless: live(optIn, "main", "proxy"), bitten: live(optIn, "main") },
      "1 Pod is older than the injector",
    );
    expect(hidden(live(apps(undefined), "main"))).toMatchObject([{ severity: "note" }]);
  });
});
