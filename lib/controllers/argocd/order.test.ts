import { expect, test } from "vitest";
import { STRICT, app, linesOf, reportOf, wavesOf } from "@/e2e/support/builders/estates";
import {
  annotated,
  asHook,
  configMap,
  deployment,
  inWave,
  job,
  namespace,
  object,
  secret,
  widget,
  widgetCrd,
} from "@/e2e/support/builders/manifests";

test("sorts by phase, wave, kind and name", () => {
  const contents = [
    widget("a"),
    deployment("web"),
    secret("key"),
    inWave(-1, configMap("early")),
    asHook("PostSync", job("after")),
    inWave(9, asHook("PreSync", job("before"))),
  ];
  expect(wavesOf(app("shop", contents))).toEqual([
    "PreSync 9: before",
    "Sync -1: early",
    "Sync 0: key web a",
    "PostSync 0: after",
  ]);
});

test.each([
  ["+5", 5],
  ["005", 5],
  ["-0", 0],
  [" 5", 7],
  ["1.5", 7],
  ["1e1", 7],
  ["", 7],
  ["9223372036854775808", 7],
])("reads the wave %j as %i, falling back to the Helm weight", (text, wave) => {
  const weighted = annotated(configMap("a"), { "helm.sh/hook-weight": "7" });
  expect(wavesOf(app("shop", [inWave(text, weighted)]))).toEqual([`Sync ${wave}: a`]);
});

test.each([
  [{ "argocd.argoproj.io/hook": "PreSync, PostSync" }, ["PreSync", "PostSync"]],
  [{ "helm.sh/hook": "pre-install,pre-upgrade" }, ["PreSync"]],
  [{ "argocd.argoproj.io/hook": "Sync", "helm.sh/hook": "post-install" }, ["Sync"]],
  [{ "argocd.argoproj.io/hook": "Skip", "helm.sh/hook": "post-install" }, []],
  [{ "argocd.argoproj.io/hook": "PostDelete" }, []],
  [{ "helm.sh/hook": "test" }, []],
  [{ "helm.sh/hook": "crd-install" }, ["Sync"]],
])("runs the hook %j in %j", (annotations, phases) => {
  expect(wavesOf(app("shop", [annotated(job("task"), annotations)]))).toEqual(
    phases.map((phase) => `${phase} 0: task`),
  );
});

test("hoists a Namespace and a CRD to their first user, even into another phase", () => {
  const contents = [inWave(5, namespace("shop"), widgetCrd()), asHook("PreSync", job("migrate")), inWave(1, widget())];
  expect(wavesOf(app("shop", contents))).toEqual([
    "PreSync 0: shop migrate",
    "Sync 1: widgets.widgets.example.com first",
  ]);
});

test("lets a cluster-scoped object pull the destination's Namespace forward", () => {
  const role = object("rbac.authorization.k8s.io/v1", "ClusterRole", "reader");
  expect(wavesOf(app("shop", [inWave(5, namespace("shop")), inWave(-1, role)]))).toEqual(["Sync -1: shop reader"]);
});

test("keeps the last of two manifests for one object", () => {
  expect(wavesOf(app("shop", [inWave(1, configMap("a")), inWave(2, configMap("a"))]))).toEqual(["Sync 2: a"]);
});

test("assumes a parent for Applications that carry waves, and says so", () => {
  const apps = [app("db", [], { wave: -1 }), app("web")];
  expect(wavesOf(apps)).toEqual(["Sync -1: db", "Sync 0: web"]);
  expect(reportOf(apps).unresolved[0].reason).toContain("assumes");
  expect(reportOf([app("db"), app("web")]).plan()).toHaveLength(2);
});

test("a root that manages itself is no cycle", () => {
  const root = app("root", [app("root").definition, app("web", [], { wave: 1 })]);
  expect(linesOf(root, { checks: STRICT })).toEqual([]);
});
