/** From a live failure to its cause and its cure, whichever rule tells it. */
import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { plainText } from "@/lib/model/message";
import { app, lineOf, wordsOf } from "@/e2e/support/builders/estates";
import { ago, estateOf, kustomization, release } from "@/e2e/support/builders/flux";
import { applied, at, liveReport, result, runningDeployment, syncing } from "@/e2e/support/builders/live-estates";
import { deployment, object } from "@/e2e/support/builders/manifests";
import { withMetadata } from "@/e2e/support/cluster/objects";

const HOUR = 3600;
const said = (type, status, reason, message = "", seconds = HOUR) => ({
  type,
  status,
  reason,
  message,
  lastTransitionTime: ago(seconds),
});
const ready = { conditions: [said("Ready", "True", "Succeeded")] };
const notReady = (reason, message, seconds = HOUR) => ({
  conditions: [said("Ready", "False", reason, message, seconds)],
});
const holding = (id) => kustomization("apps", {}, { ...ready, inventory: { entries: id ? [{ id, v: "v1" }] : [] } });
const source = (kind, name, status) =>
  object("source.toolkit.fluxcd.io/v1", kind, `shop/${name}`, { spec: {}, status });
const charts = source("HelmRepository", "charts", ready);
const pruned = (seconds) =>
  withMetadata(object("example.com/v1", "Topic", "shop/orders"), {
    labels: { "kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux-system" },
    finalizers: ["example.com/topics"],
    deletionTimestamp: ago(seconds),
  });
const NO_CHART = "no 'web' chart with version matching '9' found";

function expectLead(report, line, words) {
  const [story, ...others] = report.stories().filter(({ when }) => when === "now");
  expect(others).toEqual([]);
  const finding = report.findings.find(
    ({ when, message }) => when === "now" && plainText(message) === plainText(story.title),
  );
  expect(lineOf(finding)).toBe(line);
  expect(
    `${wordsOf(finding)} ${plainText(finding.remedy.advice)} ${plainText(finding.remedy.command ?? [])}`,
  ).toContain(words);
}

test.each([
  [
    "a pruned object hangs",
    [holding(), pruned(HOUR)],
    "error stuck-deletion Topic/orders > Topic/orders Kustomization/apps",
    "example.com/topics",
  ],
  [
    "a chart's version does not exist",
    [
      charts,
      source("HelmChart", "shop-web", {
        conditions: ["Stalled", "Ready"].map((type) =>
          said(type, type === "Ready" ? "False" : "True", "InvalidChartReference", NO_CHART, 5),
        ),
      }),
      release("shop/web", {}, notReady("SourceNotReady", NO_CHART, 5)),
    ],
    "error stuck-sync HelmChart/shop-web > HelmRelease/web",
    "Correct the name or the version",
  ],
  [
    "a release is Ready, and its chart cannot be pulled",
    [
      charts,
      source("HelmChart", "shop-web", notReady("ChartPullError", "download: 404")),
      release("shop/web", {}, ready),
    ],
    "warning unhealthy HelmChart/shop-web > HelmRelease/web",
    "404",
  ],
  [
    "an old helm-controller has given up",
    [release("shop/web", {}, notReady("UpgradeFailed", "upgrade retries exhausted", 5))],
    "error stuck-sync > HelmRelease/web",
    "has given up",
  ],
  [
    "the stored release holds a removed API",
    [
      release(
        "shop/web",
        {},
        notReady(
          "UpgradeFailed",
          `unable to build kubernetes objects from current release manifest: resource mapping not found for name: "web" namespace: "" from "": no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"`,
        ),
      ),
    ],
    "error stuck-sync PodSecurityPolicy/web > HelmRelease/web",
    "mapkubeapis",
  ],
  [
    "an object that was not read is refused",
    [
      kustomization(
        "apps",
        {},
        notReady(
          "ReconciliationFailed",
          `Job/shop/seed dry-run failed (Invalid): Job.batch "seed" is invalid: spec.template: field is immutable`,
        ),
      ),
    ],
    "error stuck-sync Job/seed > Kustomization/apps",
    "kubectl -n shop delete job seed",
  ],
  [
    "a known failure is two minutes old",
    [kustomization("apps", {}, notReady("BuildFailed", "cannot get sops data key", 120))],
    "warning unhealthy Kustomization/apps > Kustomization/apps",
    "decryption Secret",
  ],
  [
    "a dependency is suspended",
    [
      kustomization("base", { suspend: true }, ready),
      kustomization(
        "apps",
        { dependsOn: [{ name: "base" }] },
        notReady("DependencyNotReady", "dependency 'flux-system/base' revision is not up to date"),
      ),
    ],
    "error stuck-sync Kustomization/base > Kustomization/apps",
    "flux resume kustomization base",
  ],
  [
    "a dependency does not build",
    [
      kustomization(
        "apps",
        { dependsOn: [{ name: "base" }] },
        notReady("DependencyNotReady", "dependency 'flux-system/base' is not ready"),
      ),
      kustomization("base", {}, notReady("BuildFailed", "kustomization path not found")),
    ],
    "error stuck-sync > Kustomization/base",
    "path not found",
  ],
  [
    "an object is Available and Degraded",
    [
      holding("shop_main_example.com_Store"),
      object("example.com/v1", "Store", "shop/main", {
        status: { conditions: [said("Available", "True"), said("Degraded", "True", "Full", "no space left")] },
      }),
    ],
    "warning unhealthy Store/main > Kustomization/apps Store/main",
    "no space left",
  ],
  [
    "an extension cannot be upgraded, and its Deployments were not read",
    [
      holding("_db_olm.operatorframework.io_ClusterExtension"),
      object("olm.operatorframework.io/v1", "ClusterExtension", "db", {
        spec: { namespace: "db" },
        status: {
          conditions: [said("Installed", "True"), said("Progressing", "True", "Retrying", "no bundles found")],
        },
      }),
    ],
    "error operator-stuck ClusterExtension/db > ClusterExtension/db",
    "The upgrade of",
  ],
])("under Flux, %s", (_, objects, line, words) => expectLead(analyze(estateOf([], objects)), line, words));

test("a fresh prune is no fault, and a spec that Flux has not seen is not ready", () => {
  expect(analyze(estateOf([], [holding(), pruned(10)])).findings).toEqual([]);
  const changed = withMetadata(kustomization("apps", {}, { ...holding().status, observedGeneration: 1 }), {
    generation: 2,
  });
  expect(analyze(estateOf([], [changed])).units()).toMatchObject([{ state: "pending" }]);
});

const web = deployment("web");
const shop = app("shop", [web]);

test("a Pod that fails in a running sync is told before the sync counts as stuck", () => {
  const starting = runningDeployment("web", "shop", "starting");
  const waiting = { reason: "ImagePullBackOff", message: "Back-off pulling image" };
  const pod = applied(object("v1", "Pod", "web-1"), "shop", {
    containerStatuses: [{ name: "main", state: { waiting } }],
  });
  const objects = [
    syncing(shop, "Running", [result(web, "Running")]),
    starting,
    withMetadata(pod, { labels: starting.spec.selector.matchLabels }),
  ];
  expect(liveReport(shop, objects, { minutes: 0.5 }).findings).toEqual([]);
  expectLead(
    liveReport(shop, objects, { minutes: 3 }),
    "warning unhealthy Deployment/web > Application/shop Deployment/web",
    "cannot pull its image",
  );
});

test("a sync that waits for an old hook to go names the finalizer", () => {
  const application = syncing(shop, "Running");
  application.status.operationState.message = "waiting for deletion of hook batch/Job/migrate";
  const hook = withMetadata(applied(object("batch/v1", "Job", "migrate"), "shop"), {
    deletionTimestamp: at(0),
    finalizers: ["example.com/keep"],
  });
  const report = liveReport(shop, [application, hook, runningDeployment("web", "shop", "ready")], { minutes: 10 });
  expectLead(report, "error stuck-deletion Job/migrate > Job/migrate Application/shop", "example.com/keep");
});

test.each([
  [undefined, ["stuck-sync"]],
  [0, []],
])("a RollingSync that starts no step, with maxUpdate %s", (maxUpdate, rules) => {
  const set = object("argoproj.io/v1alpha1", "ApplicationSet", "argocd/rings", {
    spec: { strategy: { type: "RollingSync", rollingSync: { steps: [{ maxUpdate }] } } },
    status: { applicationStatus: [{ application: "a", step: "1", status: "Waiting", lastTransitionTime: ago(HOUR) }] },
  });
  expect(
    analyze(estateOf([], [set]))
      .findings.filter(({ when }) => when === "now")
      .map(({ rule }) => rule),
  ).toEqual(rules);
});
