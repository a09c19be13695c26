import { describe, expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { STRICT, alarmsOf, app, lineOf, linesOf, reportOf } from "@/e2e/support/builders/estates";
import {
  annotated,
  asHook,
  certManagerChart,
  configMap,
  deployment,
  inWave,
  issuer,
  job,
  object,
  operatorGroup,
  secret,
  skippingDryRun,
  subscription,
  usingSecret,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";

test("a PreSync hook cannot have a Secret of the Sync phase, and the cycle is told", () => {
  const { findings } = reportOf(
    app("shop", [inWave(-5, secret("db")), asHook("PreSync", job("migrate", usingSecret("db")))]),
  );
  expect(findings.map(lineOf)).toEqual(["error deadlock Secret/db > Job/migrate"]);
  expect(findings[0].path.map(plainText)).toMatchInlineSnapshot(`
    [
      "Job migrate cannot become ready without Secret db.",
      "Secret db is in wave -5 of Application shop.",
      "Wave -5 waits for Job migrate in PreSync 0.",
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
  const other = app("other", [inWave(1, secret("db"))], { destination: { namespace: "shop" } });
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

describe("under a check on health alone", () => {
  const checks = { "argoproj.io/Application": { proves: "health" } };
  const endless = { syncPolicy: { retry: { limit: -1 } } };
  const before = (provider, contents, options) =>
    linesOf(app("root", [app("shop", contents, endless), inWave(1, provider)]), { checks, ...options });
  const hangs = ["warning deadlock CustomResourceDefinition/widgets.widgets.example.com > Widget/first"];

  test("a child that needs a CRD of its parent's later wave hangs, since it stays Missing", () => {
    expect(before(widgetCrd(), [widget(), configMap("settings")])).toEqual(hangs);
    expect(before(widgetCrd(), [skippingDryRun(widget()), inWave(1, configMap("settings"))])).toEqual(hangs);
  });

  test("it heals where the child is Healthy meanwhile", () => {
    const heals = [expect.stringMatching(/^note unordered/)];
    expect(before(widgetCrd(), [skippingDryRun(widget()), configMap("settings")])).toEqual(heals);
    expect(before(widgetCrd(), [widget(), configMap("settings")], { version: "3.3" })).toEqual(heals);
  });

  test("a child whose Pod needs a Secret of that wave hangs, since it stays Progressing", () => {
    const db = object("v1", "Secret", "db", {}, "shop");
    expect(before(db, [deployment("web", {}, usingSecret("db")), configMap("settings")])).toEqual([
      "warning deadlock Secret/db > Deployment/web",
    ]);
  });

  test("a baseline that holds the race covers the hang", () => {
    const root = app("root", [app("shop", [widget(), configMap("settings")]), inWave(1, widgetCrd())]);
    const [hang, race] = ["3.5", "3.3"].map((version) => reportOf(root, { checks, version }).findings[0]);
    expect(hang).toMatchObject({ rule: "deadlock", id: race.id, severity: race.severity });
    expect(plainText(hang.advice)).toMatch(/^Move CustomResourceDefinition \S+ to a wave before Application shop\.$/);
  });
});

test("two needs that close a circle only together are one finding", () => {
  const gadgetCrd = widgetCrd({ group: "gadgets.example.com" });
  gadgetCrd.metadata.name = "widgets.gadgets.example.com";
  const gadget = object("gadgets.example.com/v1", "Widget", "second");
  const { findings } = reportOf([app("a", [widgetCrd(), gadget]), app("b", [gadgetCrd, widget()])]);
  expect(findings.map(lineOf)).toEqual([expect.stringMatching(/^error deadlock .* > Widget\/second Widget\/first$/)]);
  expect(findings[0].path).toHaveLength(4);
  expect(plainText(findings[0].advice)).toContain("Move Widget second to an Application of its own");
});

test("a resource that blocks its unit's dry run is not told again for the operator that it would wait for", () => {
  const root = app("root", [inWave(-1, issuer()), app("cert-manager", [], { unread: [certManagerChart()] })]);
  expect(linesOf(root, { checks: { "cert-manager.io/ClusterIssuer": { proves: "readiness" } } })).toEqual([
    "error dry-run-blocked Application/cert-manager > ClusterIssuer/self-signed",
  ]);
});
