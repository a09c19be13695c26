import { expect, it } from "vitest";
import { analyze } from "@/lib/analyze";
import { plainText } from "@/lib/model/message";
import { estateOf, kustomization, object, release } from "./testing/objects";

const stack = release("flux-system/kube-prometheus-stack");
const monitor = object("monitoring.coreos.com/v1", "ServiceMonitor", "default/web");
const after = (name) => ({ dependsOn: [{ name }] });

const adviceFor = (git, provider = stack) =>
  analyze(estateOf([...git, [provider]])).findings.map(({ rule, advice }) => `${rule}: ${plainText(advice)}`);

it("splits a deadlock, and makes the first half wait", () => {
  expect(adviceFor([[kustomization("all"), stack, monitor]])).toEqual([
    expect.stringMatching(/^dry-run-blocked: Split ServiceMonitor web.*Set wait: true on Kustomization all/),
  ]);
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
