import { expect, it } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { estateOf } from "@/e2e/support/builders/estates";
import { sampleOf } from "./sample";

const group = "argoproj.io";
const application = (name, health, children = []) => ({
  apiVersion: `${group}/v1alpha1`,
  kind: "Application",
  metadata: { name, namespace: "argocd" },
  status: {
    health: { status: health },
    sync: { status: "Synced" },
    resources: children.map((child) => ({ group, kind: "Application", namespace: "argocd", name: child })),
  },
});
const cluster = clusterFromObjects(
  [application("a", "Healthy"), application("b", "Healthy"), application("root", "Degraded", ["a", "b"])],
  0,
);
const estate = { ...estateOf([]), clusters: new Map([[cluster.id, cluster]]) };

it("leaves a small estate whole", () => {
  expect(sampleOf(estate, 5)).toBe(estate);
});

it("keeps the unwell units first, and calls those left out unknown", () => {
  const report = analyze(sampleOf(estate, 4));
  expect(
    report
      .units()
      .map(({ ref }) => ref.name)
      .sort(),
  ).toEqual(["a", "root"]);
  expect(report.resources().map(({ ref, actual }) => [ref.name, actual])).toEqual([
    ["a", "ready"],
    ["b", "unknown"],
  ]);
  expect(report.findings.map(({ rule, unit }) => `${rule} ${unit.name}`)).toEqual(["unhealthy root"]);
});
