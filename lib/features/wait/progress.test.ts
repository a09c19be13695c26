import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { app } from "@/e2e/support/builders/estates";
import * as flux from "@/e2e/support/builders/flux";
import {
  applied,
  condition,
  liveReport,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { deployment } from "@/e2e/support/builders/manifests";
import { withMetadata, withSpec, withStatus } from "@/e2e/support/cluster/objects";
import { progressOf } from "./progress";

const web = deployment("web");
const shop = app("shop", [web]);
const root = app("root", [shop]);
const ready = runningDeployment("web", "shop", "ready");
const done = syncing(shop, "Succeeded");
const gaveUp = (sync = {}) => syncing(shop, "Failed", [result(web, "denied")], { sync });
const retrying = (error) => syncing(shop, "Retrying", [result(web, error)], { retryCount: 1 });
const IMMUTABLE = 'Deployment.apps "web" is invalid: spec.selector: Invalid value: {}: field is immutable';
const withValues = (wanted, compared) => {
  const source = (motto) => ({ chart: "shop", helm: { valuesObject: { motto } } });
  const comparedTo = { source: source(compared), destination: shop.definition.spec.destination };
  return withStatus(withSpec(done, { source: { ...source(wanted), path: "" } }), {
    sync: { status: "Synced", comparedTo },
  });
};
const told = (report, goal) => {
  const { outcome, reason } = progressOf(view(report, UNLIMITED), goal);
  return `${outcome}: ${reason}`;
};

test.each([
  ["all is ready", [done, ready], {}, /^ready/],
  ["a workload starts", [done, runningDeployment("web", "shop", "starting")], {}, /^waiting.*Deployment web/],
  ["old Pods still serve", [done, withStatus(ready, { replicas: 2 })], {}, /^waiting.*rolling out/],
  ["the workload's spec is unseen", [done, withMetadata(ready, { generation: 2 })], {}, /^waiting.*rolling out/],
  ["the status is about other Helm values", [withValues("new", "old"), ready], {}, /^waiting.*newer spec/],
  ["the status is about these Helm values", [withValues("new", "new"), ready], {}, /^ready/],
  ["the commit is not reached", [done, ready], { revision: "bbbb" }, /^waiting.*not yet at bbbb/],
  ["the commit is reached", [done, ready], { revision: "aaaa" }, /^ready/],
  ["the sync has given up", [gaveUp(), ready], {}, /^failed.*given up/],
  ["a newer commit follows the sync that gave up", [gaveUp({ revision: "bbbbbbbb" }), ready], {}, /^waiting/],
  ["it retries what may pass", [retrying("etcdserver: leader changed"), ready], {}, /^waiting/],
  ["it retries what no retry can cure", [retrying(IMMUTABLE), ready], {}, /^failed/],
  ["it is not created", [], {}, /^waiting.*not on the cluster/],
  ["the name is wrong", [done, ready], { unit: "shops" }, /^waiting.*There is Application\/argocd\/shop/],
  ["a child has given up", [gaveUp(), ready], { unit: "application/root" }, /^failed.*shop/],
  ["a child is behind", [withValues("new", "old"), ready], { unit: "argocd/root" }, /^waiting.*shop has a newer/],
])("when %s", (_, objects, goal, expected) => {
  const report = liveReport(root, [syncing(root, "Succeeded"), ...objects]);
  expect(told(report, { unit: "shop", ...goal })).toMatch(expected);
});

test("a unit on a cluster that is not connected cannot be waited for", () => {
  const remote = app("shop", [web], { destination: { server: "https://edge.example.com" } });
  expect(told(liveReport(remote, [syncing(remote, "Succeeded")]), { unit: "shop" })).toMatch(/^unseeable.*--context/);
});

const fluxReport = (...objects) => analyze(flux.estateOf([], objects));
const isReady = { observedGeneration: 1, conditions: [condition("Ready", true)] };
const apps = applied(flux.kustomization("apps"), "flux-system", {
  ...isReady,
  lastAppliedRevision: "main@sha1:aaaa",
  inventory: { entries: [] },
});
const source = (commit) =>
  applied(flux.gitRepository(), "flux-system", { ...isReady, artifact: { revision: `main@sha1:${commit}` } });

test.each([
  ["is at its source's revision", [apps, source("aaaa")], /^ready/],
  ["is Ready at an older revision", [apps, source("bbbb")], /^waiting.*newest revision/],
  ["is Ready at an older spec", [withMetadata(apps, { generation: 2 }), source("aaaa")], /^waiting.*newer spec/],
])("a Kustomization that %s", (_, objects, expected) => {
  expect(told(fluxReport(...objects), { unit: "apps", revision: "aaaa" })).toMatch(expected);
});

test("a name that two units have is refused", () => {
  const report = fluxReport(apps, withMetadata(apps, { namespace: "team" }));
  expect(() => told(report, { unit: "apps" })).toThrow("Kustomization/team/apps");
});
