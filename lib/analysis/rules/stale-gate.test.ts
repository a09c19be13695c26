import { expect, test } from "vitest";
import { app, linesOf, reportOf } from "@/e2e/support/builders/estates";
import { certManagerChart, inWave, issuer, widget, widgetCrd, widgetOperator } from "@/e2e/support/builders/manifests";

const contents = [inWave(-1, widgetCrd(), widgetOperator("shop")), widget()];

test("a Deployment's check knows a stale status, so its gate holds on an upgrade too", () => {
  expect(linesOf(app("shop", contents))).toEqual([]);
});

test("a retry with ApplyOutOfSyncOnly walks past the operator", () => {
  const unit = (syncPolicy) =>
    app("shop", contents, { syncPolicy: { syncOptions: ["ApplyOutOfSyncOnly=true"], ...syncPolicy } });
  expect(reportOf(unit({})).findings).toMatchObject([
    { rule: "stale-gate", severity: "note", reason: "retry-skips-synced" },
  ]);
  expect(linesOf(unit({ retry: { limit: 0 } }))).toEqual([]);
});

test("a child Application can still be Healthy at its old revision", () => {
  const root = app("root", [
    app("cert-manager", [], { wave: -1, unread: [certManagerChart()] }),
    app("issuers", [issuer()]),
  ]);
  const checks = { "argoproj.io/Application": { proves: "readiness", passesStaleStatus: true } };
  expect(reportOf(root, { checks }).findings).toMatchObject([
    { rule: "stale-gate", severity: "note", reason: "old-revision" },
  ]);
});
