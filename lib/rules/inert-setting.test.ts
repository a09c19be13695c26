import { expect, test } from "vitest";
import { alarmsOf, app, lineOf, reportOf, wavesOf } from "../testing/estates";
import { liveReport, syncing } from "../testing/live-estates";
import { annotated, certManagerChart, configMap, deployment, issuer, object } from "../testing/manifests";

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

test("waves on live Applications that nothing applies do nothing", () => {
  const apps = [app("db", [], { wave: -1 }), app("web")];
  expect(
    liveReport(
      apps,
      apps.map((unit) => syncing(unit, "Succeeded")),
    ).findings.map(lineOf),
  ).toEqual(["warning inert-setting > Application/db"]);
});
