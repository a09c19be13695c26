import { expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { plainText } from "@/lib/model/message";
import {
  configMap,
  deployment,
  object,
  secret,
  usingSecret,
  widget,
  widgetCrd,
} from "@/e2e/support/builders/manifests";
import { estateOf, kustomization, release } from "@/e2e/support/builders/flux";

const stack = release("flux-system/kube-prometheus-stack");
const monitor = object("monitoring.coreos.com/v1", "ServiceMonitor", "default/web");
const after = (name) => ({ dependsOn: [{ name }] });
const inApps = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace: "apps" } });

const adviceFor = (git, provider = stack) =>
  analyze(estateOf([...git, [provider]])).findings.map(({ rule, advice }) => `${rule}: ${plainText(advice)}`);

it("splits a deadlock, and makes the first half wait", () => {
  const all = kustomization("all");
  expect(
    adviceFor([
      [kustomization("root"), all],
      [all, stack, monitor],
    ]),
  ).toEqual([expect.stringMatching(/^dry-run-blocked: Split ServiceMonitor web.*Set wait: true on Kustomization all/)]);
});

it("never has a root wait for what is split out of it", () => {
  expect(adviceFor([[kustomization("all"), stack, monitor]])).toEqual([
    expect.stringMatching(/: Move HelmRelease kube-prometheus-stack into a Kustomization with wait: true, and Serv/),
  ]);
});

it.each([{}, { wait: true }])("asks for no check on a ConfigMap, in a Kustomization with %j", (spec) => {
  const web = inApps(deployment("web", {}, { envFrom: [{ configMapRef: { name: "settings" } }] }));
  const git = [
    [kustomization("config", spec), inApps(configMap("settings"))],
    [kustomization("web"), web],
  ];
  expect(adviceFor(git)).toEqual(["unordered: Add Kustomization config to the dependsOn of Kustomization web."]);
});

it("does not put the unit that brings a CRD after the unit that uses it", () => {
  const git = [
    [kustomization("crds"), widgetCrd(), inApps(deployment("web", {}, usingSecret("db")))],
    [kustomization("widgets"), inApps(widget()), inApps(secret("db"))],
  ];
  const advice = adviceFor(git).join("\n");
  expect(advice).toContain("neither can simply go first. Split Deployment web,");
  expect(advice).not.toContain("Add Kustomization widgets to the dependsOn");
});

it("closes a dependsOn that leaks with wait", () => {
  const git = [
    [kustomization("stack"), stack],
    [kustomization("monitors", after("stack")), monitor],
  ];
  expect(adviceFor(git)).toEqual(["leaky-gate: Set wait: true on Kustomization stack."]);
});

it("does not trust wait for a suspended HelmRelease", () => {
  const paused = release("flux-system/kube-prometheus-stack", { suspend: true });
  const git = [
    [kustomization("stack", { wait: true }), paused],
    [kustomization("monitors", after("stack")), monitor],
  ];
  expect(adviceFor(git, paused)).toEqual(["leaky-gate: Remove suspend: true from HelmRelease kube-prometheus-stack."]);
});

it("never has a parent wait for the child that depends on it", () => {
  const child = kustomization("monitors", after("root"));
  const git = [
    [kustomization("root"), stack, child],
    [child, monitor],
  ];
  expect(adviceFor(git)).toEqual([
    "unordered: Add HelmRelease kube-prometheus-stack to the healthChecks of Kustomization root.",
  ]);
});
