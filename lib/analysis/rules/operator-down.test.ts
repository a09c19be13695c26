import { expect, test } from "vitest";
import { analyze } from "../analyze";
import { remember } from "../seen";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import {
  applied,
  condition,
  establishedCrd,
  liveEstate,
  liveReport,
  nowLines,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { annotated, certificate, crd, namespace, widgetCrd, widgetOperator } from "@/e2e/support/builders/manifests";

const operator = app("operator", [widgetCrd(), widgetOperator("operator")]);
const install = (state, minutes = 0) => [
  syncing(operator, "Succeeded"),
  establishedCrd(),
  runningDeployment("widget-operator", "operator", state, minutes),
];
const DOWN = "error operator-down Deployment/widget-operator > Deployment/widget-operator";

test("an operator that had been ready, once it is more than a restart", () => {
  expect(nowLines(liveReport(operator, install("down", 10), { minutes: 10.5 }))).toEqual([]);
  expect(nowLines(liveReport(operator, install("down", 10), { minutes: 12 }))).toEqual([DOWN]);
});

test("watching remembers a readiness that the status no longer shows", () => {
  const before = liveEstate(operator, install("ready"));
  expect(nowLines(liveReport(operator, install("starting", 3), { minutes: 5 }))).toEqual([]);
  expect(
    nowLines(liveReport(operator, install("starting", 3), { minutes: 5, seen: remember(before, analyze(before)) })),
  ).toEqual([DOWN]);
});

test("Argo CD's own controller counts, and holds up every Application", () => {
  const report = liveReport(operator, [
    install("ready"),
    runningDeployment("argocd-application-controller", "argocd", "down"),
  ]);
  expect(report.stories()).toMatchObject([
    { rule: "operator-down", heldUp: { units: ["Application/argocd/operator"] } },
  ]);
  expect(wordsOf(report.stories()[0])).toContain("Argo CD's own application-controller is down");
});

test("an operator that is gone while its resources remain, unless it runs under any name or outside", () => {
  const pki = app("pki", [certificate("api")]);
  const definition = crd("Certificate", "cert-manager.io", { scope: "Namespaced" });
  const fromChart = applied(annotated(definition, { "helm.sh/resource-policy": "keep" }), "");
  const removed = (...objects) =>
    liveReport(pki, [
      syncing(pki, "Succeeded"),
      applied(namespace("pki"), ""),
      applied(certificate("api"), "pki", { conditions: [condition("Ready", true)] }),
      runningDeployment("web", "pki", "ready"),
      objects,
    ]).findings.filter(({ reason }) => reason === "operator-removed");
  expect(removed(fromChart).map(wordsOf)).toEqual([expect.stringContaining("cert-manager operator is gone")]);
  // Without the controller's own Deployments, the dump may be of a few namespaces.
  expect(removed(fromChart)).toMatchObject([{ severity: "warning" }]);
  expect(removed(fromChart, runningDeployment("argocd-server", "argocd", "ready"))).toMatchObject([
    { severity: "error" },
  ]);
  expect(removed(fromChart, runningDeployment("our-cert-manager", "pki", "ready"))).toEqual([]);
  expect(removed(applied(definition, ""))).toEqual([]);
});
