import { expect, test } from "vitest";
import { alarmsOf, app, lineOf, linesOf, reportOf, wordsOf } from "@/e2e/support/builders/estates";
import {
  certManagerChart,
  chart,
  configMap,
  deployment,
  inWave,
  issuer,
  namespace,
  object,
  usingSecret,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";

const pair = (syncPolicy) => [
  app("cert-manager", [], { unread: [certManagerChart()] }),
  app("issuers", [issuer()], { syncPolicy }),
];

test.each([
  [{}, "warning", "gives up after 5 retries (about 5 min), and never tries that revision again"],
  [{ retry: { limit: -1 } }, "note", "retries without limit"],
  [{ retry: { backoff: { duration: "5s" } } }, "warning", "does not retry"],
  [
    { retry: { limit: 2, backoff: { duration: "1m", factor: 3, maxDuration: "5m" } } },
    "warning",
    "after 2 retries (about 8 min)",
  ],
  [{ automated: undefined }, "warning", "someone has to sync again"],
])("with the policy %j it is a %s", (syncPolicy, severity, cost) => {
  const { findings } = reportOf(pair(syncPolicy));
  expect(findings.map(lineOf)).toEqual([`${severity} unordered Application/cert-manager > ClusterIssuer/self-signed`]);
  expect(wordsOf(findings[0])).toContain(cost);
});

test("says so when the waves put the provider last", () => {
  const root = app("root", [
    app("cert-manager", [], { wave: 1, unread: [certManagerChart()] }),
    app("issuers", [issuer()]),
  ]);
  expect(wordsOf(reportOf(root).findings[0])).toContain("which comes later: wave 1 follows wave 0");
});

test("the CRD and the workload of one install are one finding", () => {
  const apps = [
    app("operator", [widgetCrd(), widgetOperator("operator"), widgetWebhook("operator")]),
    app("shop", [widget("a"), widget("b")]),
  ];
  expect(linesOf(apps)).toEqual(["warning unordered Deployment/widget-operator > Widget/a Widget/b"]);
});

test("a workload that only reads a kind is not its operator", () => {
  const apps = [
    app("crds", [widgetCrd(), inWave(1, widget())]),
    app("tracker", widgetOperator("tracker", ["widgets"], ["get", "watch"])),
  ];
  expect(linesOf(apps)).toEqual([]);
});

test("objects of one wave find each other without a finding", () => {
  const maker = object("bitnami.com/v1alpha1", "SealedSecret", "key");
  const config = { providers: [{ apiGroups: ["bitnami.com"] }] };
  expect(linesOf(app("shop", [maker, deployment("web", {}, usingSecret("key"))]), { config })).toEqual([]);
});

test("a Namespace from another Application can fail an apply, unless CreateNamespace makes it at once", () => {
  const user = app("user", [configMap("a")], { destination: { namespace: "shared" } });
  expect(linesOf([app("base", [namespace("shared")]), user])).toEqual([
    "warning unordered Namespace/shared > ConfigMap/a",
  ]);
  expect(alarmsOf([app("shared", [], { syncPolicy: { syncOptions: ["CreateNamespace=true"] } }), user])).toEqual([]);
});

test("follows a need to the Service that an operator makes", () => {
  const database = object("postgresql.cnpg.io/v1", "Cluster", "db");
  const web = deployment("web", {}, { env: [{ name: "URL", value: "postgres://db-rw:5432/shop" }] });
  const config = { providers: [{ apiGroups: ["postgresql.cnpg.io"] }] };
  expect(linesOf(app("shop", [web, inWave(1, database)]), { config })).toEqual([
    "note unordered Cluster/db > Deployment/web",
  ]);
});

test("takes a need that wavegate.yaml declares", () => {
  const config = { needs: [{ consumer: { name: "web" }, provider: { name: "db" }, moment: "apply" }] };
  expect(linesOf([app("a", [deployment("db")]), app("b", [deployment("web")])], { config })).toEqual([
    "warning unordered Deployment/db > Deployment/web",
  ]);
});

test("an unread chart that holds a custom resource needs that operator", () => {
  const apps = ["rook-ceph", "rook-ceph-cluster"].map((name) => app(name, [], { unread: [chart(name)] }));
  expect(linesOf(apps)).toEqual(["warning unordered Application/rook-ceph > Application/rook-ceph-cluster"]);
  expect(wordsOf(reportOf(apps).findings[0])).toContain("The CephCluster in the chart rook-ceph-cluster needs");
});

test("a webhook that its server registers cannot refuse the rest of that wave", () => {
  const setting = object("longhorn.io/v1beta2", "Setting", "replicas");
  expect(alarmsOf(app("storage", [setting], { unread: [chart("longhorn")] }))).toEqual([]);
});
