import { expect, test } from "vitest";
import { plainText } from "../model/message";
import { STRICT, alarmsOf, app, lineOf, linesOf, reportOf } from "../testing/estates";
import {
  annotated,
  asHook,
  certManagerChart,
  deployment,
  inWave,
  issuer,
  job,
  object,
  operatorGroup,
  secret,
  subscription,
  usingSecret,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "../testing/manifests";

test("a PreSync hook cannot have a Secret of the Sync phase, and the cycle is told", () => {
  const { findings } = reportOf(
    app("shop", [inWave(-5, secret("db")), asHook("PreSync", job("migrate", usingSecret("db")))]),
  );
  expect(findings.map(lineOf)).toEqual(["error deadlock Secret/db > Job/migrate"]);
  expect(findings[0].path.map(plainText)).toMatchInlineSnapshot(`
    [
      "Job migrate is ready only after Secret db is applied.",
      "Secret db is applied only after wave -5 of Application shop starts.",
      "Wave -5 of Application shop starts only after Job migrate is ready.",
    ]
  `);
});

test("an optional Secret is no need, and neither is one that the bootstrap applies", () => {
  expect(
    linesOf(app("shop", [deployment("web", {}, usingSecret("db", { optional: true })), inWave(1, secret("db"))])),
  ).toEqual([]);
  const bootstrap = [object("v1", "Secret", "db", {}, "shop")];
  expect(
    linesOf(app("shop", [deployment("web", {}, usingSecret("db")), inWave(1, secret("db"))]), { bootstrap }),
  ).toEqual([]);
});

test("what merely waits behind a deadlock is not blamed", () => {
  const contents = [
    deployment("web", {}, usingSecret("db")),
    inWave(1, secret("db")),
    inWave(2, deployment("api", {}, usingSecret("db"))),
  ];
  expect(linesOf(app("shop", contents))).toEqual(["error deadlock Secret/db > Deployment/web"]);
});

test("any one provider suffices", () => {
  const other = app("other", [secret("db")], { destination: { namespace: "shop" } });
  expect(alarmsOf([app("shop", [deployment("web", {}, usingSecret("db")), inWave(1, secret("db"))]), other])).toEqual(
    [],
  );
});

test.each([
  ["WaitForFirstConsumer", ["error deadlock Deployment/web > PersistentVolumeClaim/data"]],
  ["Immediate", []],
])("a claim of a default %s class, a wave before its Pod", (volumeBindingMode, expected) => {
  const storage = annotated(object("storage.k8s.io/v1", "StorageClass", "disks", { volumeBindingMode }), {
    "storageclass.kubernetes.io/is-default-class": "true",
  });
  const web = deployment("web", { volumes: [{ persistentVolumeClaim: { claimName: "data" } }] });
  expect(linesOf(app("shop", [storage, object("v1", "PersistentVolumeClaim", "data"), inWave(1, web)]))).toEqual(
    expected,
  );
});

test.each([
  ["is registered first", 0, {}, true],
  ["comes with its server", 2, {}, false],
  ["fails open", 0, { failurePolicy: "Ignore" }, false],
  ["selects other namespaces", 0, { namespaceSelector: { matchLabels: { checked: "yes" } } }, false],
  ["selects other objects", 0, { objectSelector: { matchLabels: { checked: "yes" } } }, false],
])("a webhook whose server comes last and that %s", (_, wave, settings, deadlocks) => {
  const contents = [
    widgetCrd(),
    inWave(wave, widgetWebhook("shop", settings)),
    inWave(1, widget()),
    inWave(2, widgetOperator("shop")),
  ];
  expect(alarmsOf(app("shop", contents))).toEqual(
    deadlocks ? ["error deadlock Deployment/widget-operator > Widget/first"] : [],
  );
});

test("a conversion webhook matters only for a version that is not the stored one", () => {
  const versions = [
    { name: "v1", served: true, storage: true },
    { name: "v2", served: true },
  ];
  const conversion = {
    strategy: "Webhook",
    webhook: { clientConfig: { service: { name: "widget-operator", namespace: "shop" } } },
  };
  const unit = (version) =>
    app("shop", [widgetCrd({ versions, conversion }), widget("first", version), inWave(1, widgetOperator("shop"))]);
  expect(alarmsOf(unit("v1"))).toEqual([]);
  expect(alarmsOf(unit("v2"))).toEqual(["error deadlock Deployment/widget-operator > Widget/first"]);
});

test("from 3.0 a Subscription waits for its OperatorGroup", () => {
  const unit = app("tls", [subscription("cert-manager"), inWave(1, operatorGroup())]);
  expect(alarmsOf(unit, { version: "3.0" })).toEqual(["error deadlock OperatorGroup/main > Subscription/cert-manager"]);
  expect(alarmsOf(unit, { version: "2.14" })).toEqual([]);
});

test("a strict check turns Applications in the wrong order into a deadlock", () => {
  const root = app("root", [
    app("issuers", [issuer()]),
    app("cert-manager", [], { wave: 1, unread: [certManagerChart()] }),
  ]);
  expect(linesOf(root, { checks: STRICT })).toEqual([
    "error deadlock Application/cert-manager > ClusterIssuer/self-signed",
  ]);
});

test("a webhook catches a kind whose name is a plural already", () => {
  const rules = [{ apiGroups: [""], operations: ["CREATE"], resources: ["endpoints"] }];
  const contents = [
    widgetWebhook("shop", { rules }),
    inWave(1, object("v1", "Endpoints", "db")),
    inWave(2, widgetOperator("shop")),
  ];
  expect(alarmsOf(app("shop", contents))).toEqual(["error deadlock Deployment/widget-operator > Endpoints/db"]);
});
