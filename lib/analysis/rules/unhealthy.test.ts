import { expect, test } from "vitest";
import { analyze } from "@/lib/analysis/analyze";
import { app, wordsOf } from "@/e2e/support/builders/estates";
import { ago, estateOf, gitRepository, kustomization } from "@/e2e/support/builders/flux";
import {
  applied,
  at,
  condition,
  liveReport,
  nowLines,
  result,
  runningDeployment,
  syncing,
} from "@/e2e/support/builders/live-estates";
import { configMap, deployment, object } from "@/e2e/support/builders/manifests";
import { withMetadata, withStatus } from "@/e2e/support/cluster/objects";

const web = deployment("web");
const shop = app("shop", [web]);
const byHand = app("shop", [web], { syncPolicy: { automated: undefined } });
const remote = app("shop", [web], { destination: { server: "https://edge.example.com" } });
const said = (unit, health, sync = "Synced", status = {}, minutes = 0) =>
  syncing(unit, "Succeeded", [result(web, "Succeeded")], {
    sync: { status: sync },
    status: { health: { status: health, lastTransitionTime: at(minutes) }, ...status },
  });
const unsynced = (unit) => withStatus(said(unit, "Missing", "OutOfSync"), { operationState: undefined });
const running = (state, minutes = 0) => runningDeployment("web", "shop", state, minutes);
const rolling = (reason) =>
  withStatus(running("ready"), {
    replicas: 2,
    conditions: [condition("Available", true), condition("Progressing", reason === "ReplicaSetUpdated", 0, reason)],
  });
const syncError = { conditions: [{ type: "SyncError", message: "auto-sync will wipe out all resources" }] };
const deleted = (minutes) =>
  withMetadata(said(shop, "Progressing"), { deletionTimestamp: at(minutes), finalizers: ["example.com/keep"] });

const ITSELF = "unhealthy Application/shop > Application/shop";
const WEB = "unhealthy Deployment/web > Application/shop Deployment/web";

test.each([
  ["all is well", shop, [said(shop, "Healthy"), running("ready")], "ready"],
  ["no replica is left", shop, [said(shop, "Progressing"), running("down")], "failing", `error ${WEB}`],
  [
    "a replica was lost a moment ago",
    shop,
    [said(shop, "Progressing", "Synced", {}, 59.5), running("down", 59.5)],
    "pending",
  ],
  [
    "Pods are starting",
    shop,
    [said(shop, "Progressing", "Synced", {}, 58), withMetadata(running("starting", 58), { creationTimestamp: at(58) })],
    "syncing",
  ],
  ["Pods never start", shop, [said(shop, "Progressing"), running("starting")], "failing", `error ${WEB}`],
  ["a long rollout moves", shop, [said(shop, "Progressing"), rolling("ReplicaSetUpdated")], "syncing"],
  [
    "a rollout has failed",
    shop,
    [said(shop, "Degraded"), rolling("ProgressDeadlineExceeded")],
    "rollout-failed",
    `warning ${WEB}`,
  ],
  ["a workload was deleted", shop, [said(shop, "Missing", "OutOfSync")], "failing", `error ${WEB}`],
  ["Healthy hides a deleted workload", shop, [said(shop, "Healthy", "OutOfSync")], "failing", `error ${WEB}`],
  [
    "only the controller says Degraded",
    shop,
    [said(shop, "Degraded"), running("ready")],
    "warning",
    `warning ${ITSELF}`,
  ],
  ["a remote unit is Degraded", remote, [said(remote, "Degraded")], "warning", `warning ${ITSELF}`],
  ["a remote unit stays Progressing", remote, [said(remote, "Progressing")], "warning", `warning ${ITSELF}`],
  [
    "a remote unit stays Progressing, with no time given",
    remote,
    [said(remote, "Progressing", "Synced", { health: { status: "Progressing" } })],
    "warning",
    `warning ${ITSELF}`,
  ],
  [
    "another Application changes its objects",
    shop,
    [said(shop, "Healthy", "OutOfSync", { conditions: [{ type: "SharedResourceWarning" }] }), running("ready")],
    "warning",
    `warning ${ITSELF}`,
  ],
  ["a remote unit is Healthy", remote, [said(remote, "Healthy")], "unknown"],
  ["it was never synced", byHand, [unsynced(byHand)], "warning", `warning ${ITSELF}`],
  ["it is synced by hand", byHand, [said(byHand, "Healthy", "OutOfSync"), running("ready")], "waits-for-person"],
  ["it has drifted", shop, [said(shop, "Healthy", "OutOfSync"), running("ready")], "pending"],
  ["it is only in Git", shop, [running("ready")], "not-created"],
  ["it is being deleted", shop, [deleted(59), running("ready")], "deleting"],
])("after an hour, %s", (_, unit, objects, state, line = undefined) => {
  const report = liveReport(unit, objects, { minutes: 60 });
  expect(nowLines(report)).toEqual(line ? [line] : []);
  expect(report.units()[0].state).toBe(state);
});

test.each([
  [
    "an aborted Rollout",
    object("argoproj.io/v1alpha1", "Rollout", "web"),
    { phase: "Degraded", message: "RolloutAborted", availableReplicas: 2, conditions: [condition("Available", true)] },
    "Degraded",
    "the old version serves: RolloutAborted",
  ],
  [
    "a CronJob whose last run failed",
    object("batch/v1", "CronJob", "web"),
    { lastScheduleTime: at(30), lastSuccessfulTime: at(0) },
    "Degraded",
    "its last run did not succeed",
  ],
  [
    "an Ingress without an address",
    object("networking.k8s.io/v1", "Ingress", "web"),
    { loadBalancer: {} },
    "Progressing",
    "Ingress web has no external address",
  ],
])("%s is named, in its own words", (_, manifest, status, health, words) => {
  const unit = app("shop", [manifest]);
  const [finding] = liveReport(unit, [said(unit, health), applied(manifest, "shop", status)], { minutes: 60 }).findings;
  expect(finding).toMatchObject({ rule: "unhealthy", cause: { kind: manifest.kind } });
  expect(wordsOf(finding)).toContain(words);
});

test("an error that no rule knows is told in the controller's words", () => {
  const report = liveReport(shop, [said(shop, "Healthy", "OutOfSync", syncError), running("ready")]);
  expect(wordsOf(report.findings[0])).toContain("auto-sync will wipe out all resources");
});

test("a resource that Git has and the controller has not seen yet is no fault", () => {
  const ahead = app("shop", [web, configMap("new")]);
  expect(nowLines(liveReport(ahead, [said(ahead, "Healthy"), running("ready")], { minutes: 60 }))).toEqual([]);
});

test("the units around a sick one get no finding of their own", () => {
  const root = app("root", [shop]);
  const report = liveReport(root, [said(root, "Degraded"), said(shop, "Degraded"), running("down")], { minutes: 60 });
  expect(nowLines(report)).toEqual([`error ${WEB}`]);
  expect(report.units().map(({ state }) => state)).toEqual(["failing", "warning"]);
});

test("an ignored finding leaves neither its unit nor the one above it green", () => {
  const root = app("root", [shop]);
  const config = { ignore: [{ rule: "unhealthy", reason: "Known." }] };
  const objects = [said(root, "Degraded"), said(shop, "Degraded"), running("ready")];
  const units = liveReport(root, objects, { minutes: 60, config }).units();
  expect(units.map(({ state }) => state)).toEqual(["ignored", "ignored"]);
});

test("units that are Ready at the old artifact of a failing source are one story", () => {
  const ready = (status, reason, message = "") => ({
    conditions: [{ type: "Ready", status, reason, message, lastTransitionTime: ago(3600) }],
  });
  const status = { ...ready("False", "GitOperationFailed", "authentication required"), artifact: { revision: "a" } };
  const units = ["a", "b"].map((name) => kustomization(name, {}, ready("True", "ReconciliationSucceeded")));
  const report = analyze(estateOf([], [applied(gitRepository(), "flux-system", status), ...units]));
  expect(nowLines(report)).toEqual(
    ["a", "b"].map((name) => `warning unhealthy GitRepository/flux-system > Kustomization/${name}`),
  );
  expect(report.stories().map(wordsOf)).toEqual([expect.stringContaining("authentication required")]);
});
