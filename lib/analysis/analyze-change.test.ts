import { expect, test } from "vitest";
import { alarmsIn, changeOf, claim, planLines, pruning, teardownOf, withOptions } from "@/e2e/support/builders/changes";
import { alarmsOf, STRICT } from "@/e2e/support/builders/estates";
import { estateOf as flux, kustomization } from "@/e2e/support/builders/flux";
import {
  asHook,
  chart,
  configMap,
  deployment,
  inWave,
  job,
  subscription,
  issuer,
  operatorGroup,
  widget,
  widgetCrd,
  widgetOperator,
} from "@/e2e/support/builders/manifests";

test("the plan lists the units that sync, with prunes in mirrored waves", () => {
  const root = (contents) => pruning("root", [pruning("shop", contents), pruning("idle", [configMap("same")])]);
  const migrate = asHook("PreSync", job("migrate"));
  const old = [
    migrate,
    configMap("settings", { a: "1" }),
    inWave(-1, configMap("early")),
    inWave(5, configMap("late")),
    inWave(5, withOptions("Prune=false", claim())),
  ];
  expect(
    planLines(changeOf(root(old), root([migrate, configMap("settings", { a: "2" }), inWave(1, deployment("web"))]))),
  ).toEqual([
    "shop sync / PreSync 0: replace migrate / Wave -1: prune late, orphan data / Wave 0: update settings / Wave 1: create web / Wave 5: prune early",
  ]);
});

test("a changed hook alone starts no sync", () => {
  const shop = (image) => pruning("shop", [configMap("c"), asHook("PreSync", job("migrate", { image }))]);
  expect(planLines(changeOf(shop("a"), shop("b")))).toEqual([]);
});

test("a teardown deletes the last wave first, and tells what is left behind", () => {
  const root = pruning("root", [widgetCrd(), pruning("shop", [claim()], { wave: 1, finalizers: [] })]);
  expect(planLines(teardownOf(root))).toEqual([
    "root delete / Delete wave 1: delete shop / Delete wave 0: orphan widgets.widgets.example.com",
    "shop delete / Delete wave 0: orphan data",
  ]);
});

test("what exists meets a need, and what is new does not", () => {
  const apps = (...widgets) => [pruning("crds", [widgetCrd()]), pruning("shop", widgets)];
  expect(alarmsOf(apps(widget()))).toHaveLength(1);
  expect(changeOf(apps(widget()), apps(widget(), widget("second"))).findings).toEqual([]);
  expect(changeOf(pruning("shop"), apps(widget())).findings).toMatchObject([{ rule: "unordered", when: "change" }]);
});

test("a fault that a change brings fails it, and one that was there does not", () => {
  const blocked = (value) =>
    pruning("shop", [configMap("c", { value }), operatorGroup(), subscription("cert-manager"), inWave(1, issuer())]);
  expect(alarmsIn(changeOf(pruning("shop"), blocked("a")))).toEqual([
    "error dry-run-blocked Subscription/cert-manager > ClusterIssuer/self-signed",
  ]);
  expect(changeOf(blocked("a"), blocked("b")).findings).toEqual([]);
  const dependent = [kustomization("apps", { dependsOn: [{ name: "base" }] })];
  expect(changeOf(flux([[kustomization("base")], dependent]), flux([dependent])).findings).toMatchObject([
    { rule: "unknown-dependency", severity: "error" },
  ]);
});

const schema = (fields) => ({
  openAPIV3Schema: { properties: { spec: { properties: Object.fromEntries(fields.map((field) => [field, {}])) } } },
});
const crdWith = (fields) => widgetCrd({ versions: [{ name: "v1", storage: true, schema: schema(fields) }] });
const widgetWith = (fields) => ({
  ...widget("shop/first"),
  spec: Object.fromEntries(fields.map((field) => [field, "x"])),
});
const reasonsOf = (estate, options = {}) =>
  changeOf(estate(["size"]), estate(["size", "colour"]), options).findings.map(
    ({ rule, reason }) => `${rule} ${reason}`,
  );

test.each([
  ["the child's contents alone", false, STRICT, ["stale-gate parent-idle"]],
  ["the child's definition, behind a strict check", true, STRICT, []],
  [
    "the child's definition, behind a check that passes an old status",
    true,
    { "argoproj.io/Application": { proves: "readiness", passesStaleStatus: true } },
    ["stale-gate old-revision"],
  ],
])("a new field needs the new CRD, which comes by %s", (_, isPinned, checks, wanted) => {
  const child = (name, held, wave, fields) =>
    pruning(name, [held], { wave, syncPolicy: { syncOptions: isPinned ? fields : [] } });
  const root = (fields) =>
    pruning("root", [child("crds", crdWith(fields), -1, fields), child("shop", widgetWith(fields), 0, fields)]);
  expect(reasonsOf(root, { checks })).toEqual(wanted);
});

test.each([
  ["flux-system", []],
  ["other", ["stale-gate old-revision"]],
])("dependsOn orders an upgrade only within one source: %s", (name, wanted) => {
  const users = kustomization("users", { dependsOn: [{ name: "crds" }], sourceRef: { kind: "GitRepository", name } });
  expect(
    reasonsOf((fields) =>
      flux([
        [kustomization("crds"), crdWith(fields)],
        [users, widgetWith(fields)],
      ]),
    ),
  ).toEqual(wanted);
});

test.each([
  ["dep.metadata.labels.version == self.metadata.labels.version", true, []],
  ["dep.metadata.labels.version == self.metadata.labels.version", false, ["stale-gate"]],
  ["dep.status.observedGeneration > 0", true, ["stale-gate"]],
])("the readyExpr %s, where the version is raised: %s", (readyExpr, isRaised, wanted) => {
  const estate = (fields) => {
    const users = kustomization("users", { dependsOn: [{ name: "crds", readyExpr }] });
    const labels = { version: isRaised ? fields.join("-") : "1" };
    const units = flux([
      [kustomization("crds"), crdWith(fields)],
      [{ ...users, metadata: { ...users.metadata, labels } }, widgetWith(fields)],
    ]);
    return { ...units, flux: { ...units.flux, probes: { get: () => ({ proves: "readiness" }) } } };
  };
  expect(reasonsOf(estate).map((line) => line.split(" ")[0])).toEqual(wanted);
});

test("an operator's upgrade matters only to what changes with it", () => {
  const root = (image, spec) =>
    pruning("root", [
      pruning(
        "widgets",
        [widgetCrd(), widgetOperator("shop").slice(0, -1), deployment("widget-operator", {}, { image })],
        { wave: -1 },
      ),
      pruning("shop", [{ ...widget(), spec }]),
    ]);
  expect(alarmsIn(changeOf(root("a", {}), root("b", {})))).toEqual([]);
  expect(alarmsIn(changeOf(root("a", {}), root("b", { size: 1 })))).toEqual([
    "warning stale-gate Deployment/widget-operator > Widget/first",
  ]);
});

test("the plan says what it could not read", () => {
  const wiki = (version) => pruning("wiki", [], { unread: [chart("wiki", {}, { version })] });
  expect(changeOf(wiki("1"), wiki("1")).change).toEqual({ when: "change", units: [], unread: 0 });
  expect(changeOf(wiki("1"), wiki("2")).change.units).toMatchObject([
    { action: "sync", unread: "the chart wiki was not read" },
  ]);
  const plugin = pruning("wiki", [], { unread: [{ type: "plugin", name: "envsubst", reason: "It is never run." }] });
  expect(changeOf(plugin, plugin).change.unread).toBe(1);
});
