import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { alarmsOf, app, lineOf, linesOf, reportOf, STRICT } from "@/e2e/support/builders/estates";
import { liveReport, nowLines, syncing } from "@/e2e/support/builders/live-estates";
import { certManagerChart, chart, issuer, object, widget, widgetCrd } from "@/e2e/support/builders/manifests";

const issuers = (options = {}) => app("issuers", [issuer()], options);
const SUBJECT = "> ClusterIssuer/self-signed";

test("is a note when the API may come from outside, and nothing once that is declared", () => {
  expect(linesOf(issuers())).toEqual([`note missing-provider ${SUBJECT}`]);
  expect(linesOf(issuers(), { config: { providers: [{ apiGroups: ["cert-manager.io"] }] } })).toEqual([]);
});

test("is a warning when the chart is installed without its CRDs, unless unread values may switch them on", () => {
  const operator = (more) => app("cert-manager", [], { unread: [chart("cert-manager", {}, more)] });
  const finding = reportOf([operator({}), issuers()]).findings.find(({ rule }) => rule === "missing-provider");
  expect(lineOf(finding)).toBe(`warning missing-provider Application/cert-manager ${SUBJECT}`);
  expect(plainText(finding.advice)).toContain("crds.enabled: true");
  expect(linesOf([operator({ valuesIncomplete: true }), issuers()]).join()).not.toContain("missing-provider");
});

test("is a warning when the operator goes to another cluster, under any spelling of the two", () => {
  const operator = (destination) => app("cert-manager", [], { unread: [certManagerChart()], destination });
  const edge = { destination: { server: "https://edge.example.com/" }, syncPolicy: { retry: { limit: -1 } } };
  const byName = operator({ server: undefined, name: "edge" });
  expect(alarmsOf([operator({}), issuers(edge)])).toEqual([
    `warning missing-provider Application/cert-manager ${SUBJECT}`,
  ]);
  expect(alarmsOf([byName, issuers(edge)])).toEqual([]);
  expect(
    linesOf([byName, issuers(edge)], { config: { clusters: [{ name: "edge", server: "https://edge.example.com" }] } }),
  ).toEqual([`note unordered Application/cert-manager ${SUBJECT}`]);
});

test("no order helps a version that is not served", () => {
  expect(reportOf(app("shop", [widgetCrd(), widget("first", "v2")])).findings).toMatchObject([
    { severity: "warning", reason: "version-not-served" },
  ]);
});

test("what the platform brings is not missing", () => {
  const monitor = object("monitoring.coreos.com/v1", "ServiceMonitor", "web");
  expect(linesOf(app("shop", [object("route.openshift.io/v1", "Route", "web"), monitor]))).toEqual([]);
  expect(linesOf(app("shop", [monitor]))).toEqual(["note missing-provider > ServiceMonitor/web"]);
});

test("is an error about now when the live cluster lacks the API too", () => {
  const unit = issuers();
  expect(nowLines(liveReport(unit, [syncing(unit, "Running")]))).toEqual([`error missing-provider ${SUBJECT}`]);
  expect(
    nowLines(
      liveReport(unit, [syncing(unit, "Running")], {
        coverage: { "apiextensions.k8s.io/CustomResourceDefinition": "forbidden" },
      }),
    ),
  ).toEqual([]);
});

const missing = (apps) => linesOf(apps).filter((line) => line.includes("missing-provider"));
const UNREAD = { unread: [{ type: "git", name: "https://git.example.com/more.git", reason: "Offline." }] };

test.each([
  ["was not read", UNREAD],
  ["cannot be rendered", { failures: [{ message: "Broken." }] }],
  ["is a chart folder", { unread: [chart("longhorn", {}, { repository: undefined, valuesIncomplete: true })] }],
])("is only a note beside a unit that %s, which may hold the CRDs", (_, more) => {
  const operator = app("cert-manager", [], { unread: [chart("cert-manager")] });
  expect(missing([operator, issuers(), app("other", [], more)])).toEqual([
    `note missing-provider Application/cert-manager ${SUBJECT}`,
  ]);
});

test("an unread app of apps may install the operator on any cluster, and another unit only on its own", () => {
  const apps = [
    app("cert-manager", [], { unread: [certManagerChart()] }),
    issuers({ destination: { server: "https://edge.example.com" } }),
  ];
  const beside = (namespace) => missing([...apps, app("other", [], { ...UNREAD, destination: { namespace } })]);
  expect(beside("argocd")).toEqual([`note missing-provider ${SUBJECT}`]);
  expect(beside("shop")).toEqual([`warning missing-provider Application/cert-manager ${SUBJECT}`]);
});

test("an unread unit that can only start after the consumer excuses nothing", () => {
  const operator = app("cert-manager", [], { wave: -1, unread: [chart("cert-manager")] });
  const severityBeside = (wave, checks) =>
    reportOf(app("root", [operator, issuers({ wave: 0 }), app("other", [], { ...UNREAD, wave })]), {
      checks,
    }).findings.find(({ rule }) => rule === "missing-provider").severity;
  expect(severityBeside(1, STRICT)).toBe("warning");
  expect(severityBeside(0, STRICT)).toBe("note");
  expect(severityBeside(1, {})).toBe("note");
});

test.each([
  [[], "bucket.s3.aws.m.upbound.io", ["not-activated"]],
  [[], "buckets.s3.aws.m.upbound.io", []],
  [["*.aws.m.upbound.io"], "roles.iam.aws.m.upbound.io", []],
  [undefined, "roles.iam.aws.m.upbound.io", []],
])("with the default activations %j and a policy for %s, a Bucket gives %j", (defaultActivations, name, reasons) => {
  const { findings } = reportOf([
    app("crossplane", [], { unread: [chart("crossplane", { provider: { defaultActivations } })] }),
    app("providers", [
      object("pkg.crossplane.io/v1", "Provider", "s3", { spec: { package: "example.com/provider-aws-s3:v2.1.0" } }),
      object("apiextensions.crossplane.io/v1alpha1", "ManagedResourceActivationPolicy", "storage", {
        spec: { activate: [name] },
      }),
    ]),
    app("buckets", [object("s3.aws.m.upbound.io/v1beta1", "Bucket", "scans", { spec: { forProvider: {} } })]),
  ]);
  expect(findings.filter(({ rule }) => rule === "missing-provider").map(({ reason }) => reason)).toEqual(reasons);
});
