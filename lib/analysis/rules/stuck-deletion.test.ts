import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import { applied, at, liveReport, nowLines, runningDeployment, syncing } from "@/e2e/support/builders/live-estates";
import { configMap, deployment, inWave, namespace, object } from "@/e2e/support/builders/manifests";

const deleting = (live, ...finalizers) => ({
  ...live,
  metadata: { ...live.metadata, deletionTimestamp: at(0), finalizers },
});
const scaler = object("keda.sh/v1alpha1", "ScaledObject", "web");
const shop = app("shop", [inWave(-1, configMap("first")), scaler, inWave(1, deployment("web"))]);
const heldScaler = deleting(applied(scaler, "shop"), "foregroundDeletion", "finalizer.keda.sh");
const cascade = [
  deleting(syncing(shop, "Succeeded"), "resources-finalizer.argocd.argoproj.io"),
  applied(configMap("first"), "shop"),
  applied(namespace("shop"), ""),
  runningDeployment("argocd-application-controller", "argocd", "ready"),
  runningDeployment("argo-cd", "argocd", "ready"),
  heldScaler,
];
const hung = (report) => report.findings.filter(({ rule, when }) => rule === "stuck-deletion" && when === "now");

test.each([
  ["is gone", [], 2, "ScaledObject", "which keda clears, and no workload of that is left", "patch"],
  [
    "is down",
    [runningDeployment("keda-operator", "keda", "down")],
    6,
    "Deployment",
    "0 of 1 Pod available",
    "describe",
  ],
  ["runs", [runningDeployment("keda-operator", "keda", "ready")], 6, "ScaledObject", "and that runs", "logs"],
])("a cascade hangs on a finalizer whose operator %s", (_, operator, minutes, cause, words, verb) => {
  expect(hung(liveReport(shop, [cascade, operator], { minutes: minutes - 1.5 }))).toEqual([]);
  const [finding, ...others] = hung(liveReport(shop, [cascade, operator], { minutes }));
  expect(others).toEqual([]);
  expect(finding.cause.kind).toBe(cause);
  expect(wordsOf(finding)).toContain(words);
  expect(wordsOf(finding)).toContain(
    "Gone: Deployment web. Going: ScaledObject web. Next, in wave -1: ConfigMap first.",
  );
  expect(plainText(finding.remedy.command)).toContain(verb);
});

test("removing a finalizer by hand takes that one alone, and says what it leaves", () => {
  const [{ remedy }] = hung(liveReport(shop, cascade, { minutes: 6 }));
  expect(plainText(remedy.command)).toContain(
    '{"op":"test","path":"/metadata/finalizers/1","value":"finalizer.keda.sh"}',
  );
  expect(plainText(remedy.destroys)).toContain("its target at the last replica count");
});

test("a Namespace is followed to what is left in it, and told once, whether or not a unit lists it", () => {
  const conditions = [
    {
      type: "NamespaceContentRemaining",
      status: "True",
      message: "Some resources are remaining: configmaps. has 1 resource instances",
    },
  ];
  const objects = [
    deleting(applied(namespace("old"), "", { conditions })),
    deleting(applied(configMap("held"), "old"), "example.com/hold"),
  ];
  const unit = app("ops", []);
  const pruning = syncing(unit, "Succeeded", [], {
    status: { resources: [{ kind: "Namespace", name: "old", requiresPruning: true }] },
  });
  const lines = (units, more) =>
    nowLines(liveReport(units, [objects, more], { minutes: 6 })).filter((line) => line.includes("stuck-deletion"));
  expect(lines([], [])).toEqual(["error stuck-deletion ConfigMap/held > Namespace/old"]);
  expect(lines(unit, [pruning])).toEqual([expect.stringMatching(/ConfigMap\/held > Namespace\/old.*Application\/ops/)]);
});

test("a deletion that waits behind a running sync says to stop that", () => {
  const unit = app("shop", [configMap("first")]);
  const objects = [
    deleting(syncing(unit, "Running"), "resources-finalizer.argocd.argoproj.io"),
    applied(configMap("first"), "shop"),
  ];
  const { findings } = liveReport(unit, objects, { minutes: 6 });
  expect(findings.map(({ rule, remedy }) => [rule, plainText(remedy.command)])).toEqual([
    ["stuck-deletion", "argocd app terminate-op argocd/shop"],
  ]);
});
