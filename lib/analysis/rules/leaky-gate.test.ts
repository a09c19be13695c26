import { expect, test } from "vitest";
import { STRICT, alarmsOf, app, lineOf, linesOf, reportOf, wordsOf } from "@/e2e/support/builders/estates";
import {
  certManagerChart,
  certificate,
  configMap,
  deployment,
  inWave,
  issuer,
  job,
  script,
  secret,
  skippingDryRun,
  subscription,
  usingSecret,
  widget,
  widgetCrd,
  widgetOperator,
  widgetWebhook,
} from "@/e2e/support/builders/manifests";

const LEAK = "warning leaky-gate Subscription/cert-manager > ClusterIssuer/self-signed";
const olm = (...between) =>
  app("tls", [subscription("cert-manager"), inWave(1, between), inWave(2, skippingDryRun(issuer()))]);
const appOfApps = (operator = app("cert-manager", [], { wave: -1, unread: [certManagerChart()] })) =>
  app("root", [operator, app("issuers", [issuer()])]);

test("a Subscription passes before its operator runs", () => {
  const report = reportOf(olm());
  expect(report.findings.map(lineOf)).toEqual([LEAK]);
  expect(wordsOf(report.findings[0])).toContain("Wave 2 can start before the cert-manager operator in wave 0 is ready");
  expect(report.units()[0].waves[0].gate.verdict).toBe("leaks");
});

test.each([
  "kubectl -n tls wait csv/cert-manager.v1.16.2 --for=jsonpath={.status.phase}=Succeeded",
  "oc rollout status deployment/cert-manager-webhook",
  "kubectl wait deploy --all --for=condition=Available",
  "until oc get csv -o yaml | grep Succeeded; do sleep 5; done",
])("a Job holds the gate with: %s", (text) => {
  const report = reportOf(olm(script("hold", text)));
  expect(report.findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect(report.units()[0].waves[0].gate.verdict).toBe("holds");
});

test.each([
  "sleep 60",
  "kubectl wait subscription/cert-manager --for=jsonpath={.status.state}=AtLatestKnown",
  "kubectl wait crd/clusterissuers.cert-manager.io --for=condition=Established",
  "kubectl -n other rollout status deployment/unrelated",
])("the webhook is still not awaited with: %s", (text) => {
  expect(alarmsOf(olm(script("hold", text)))).toEqual([LEAK]);
});

test("reads a script from the ConfigMap that the Job mounts", () => {
  const waiter = job("hold", { command: ["/scripts/run.sh"] }, { volumes: [{ configMap: { name: "scripts" } }] });
  expect(
    alarmsOf(olm(waiter, configMap("scripts", { "run.sh": "kubectl rollout status deploy/cert-manager-webhook" }))),
  ).toEqual([]);
});

test("a waiting Job whose script is out of sight makes it unknown", () => {
  expect(linesOf(olm(job("wait-for-operator")))).toEqual([LEAK.replace("warning", "note")]);
});

test("a checked resource proves its operator ready for the waves after it", () => {
  const unit = app("tls", [
    subscription("cert-manager"),
    inWave(1, skippingDryRun(issuer())),
    inWave(2, skippingDryRun(certificate("api"))),
  ]);
  expect(alarmsOf(unit)).toEqual([LEAK]);
});

test("waves on Applications order only their creation, until a strict check is in force", () => {
  expect(alarmsOf(appOfApps())).toEqual(["warning leaky-gate Application/cert-manager > ClusterIssuer/self-signed"]);
  expect(alarmsOf(appOfApps(), { checks: STRICT })).toEqual([]);
});

test("a strict check for Applications does not see past a Subscription", () => {
  expect(alarmsOf(appOfApps(app("olm", [subscription("cert-manager")], { wave: -1 })), { checks: STRICT })).toEqual([
    LEAK,
  ]);
});

test("a check that reads only a child's health holds up to 3.3, and leaks from 3.4", () => {
  const checks = { "argoproj.io/Application": { proves: "health" } };
  const operator = app("operator", [inWave(-1, widgetCrd()), widgetOperator("operator"), widgetWebhook("operator")], {
    wave: -1,
  });
  const root = app("root", [operator, app("shop", [widget()])]);
  expect(alarmsOf(root, { checks, version: "3.3" })).toEqual([]);
  expect(alarmsOf(root, { checks, version: "3.4" })).toEqual([
    "warning leaky-gate Deployment/widget-operator > Widget/first",
  ]);
});

test("is a note when the consumer merely waits", () => {
  const root = app("root", [
    app("a", [secret("key")], { wave: -1 }),
    app("b", [deployment("web", {}, usingSecret("key"))], { destination: { namespace: "a" } }),
  ]);
  expect(linesOf(root)).toEqual(["note leaky-gate Secret/key > Deployment/web"]);
});

test("keeps its id when subjects come and go", () => {
  const more = app("tls", [
    subscription("cert-manager"),
    inWave(3, skippingDryRun(issuer("a")), skippingDryRun(issuer("b"))),
  ]);
  expect(reportOf(more).findings[0].id).toBe(reportOf(olm()).findings[0].id);
  expect(reportOf(olm()).findings[0].id).toMatchInlineSnapshot(`"leaky-gate-934be406828e"`);
});

test("CRDs that come apart from their operator are the same fault only behind the same gate", () => {
  const crds = app("crds", [widgetCrd()]);
  const operator = app("operator", [widgetOperator("operator"), widgetWebhook("operator")]);
  const shop = app("shop", [widget()], { wave: 2 });
  const together = reportOf(app("root", [app("platform", [crds, operator]), shop]));
  expect(together.findings.map(lineOf)).toEqual(["warning leaky-gate Deployment/widget-operator > Widget/first"]);
  const apart = app("root", [app("apis", [crds]), app("platform", [operator], { wave: 1 }), shop]);
  expect(alarmsOf(apart)).toHaveLength(2);
});
