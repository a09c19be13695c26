import { expect, test } from "vitest";
import type { Fields } from "@/lib/model/kube";
import {
  condition,
  crd,
  deployment,
  object,
  pod,
  START,
  withMetadata,
  withStatus,
} from "@/e2e/support/cluster/objects";
import { kstatus } from "./kstatus";

const web = { name: "web", namespace: "shop", at: START };
const running = deployment({ ...web, readyAt: START });
const made = (apiVersion: string, kind: string, status?: Fields, spec = {}) =>
  object(apiVersion, kind, web, { spec, status });
const having = (type: string, holds: boolean, reason = "") => ({ conditions: [condition(type, holds, reason, START)] });
const replicas = { replicas: 1, readyReplicas: 1, currentReplicas: 1 };

test.each([
  ["Current", "a custom resource with no status", made("example.com/v1", "Widget")],
  ["Current", "one that reports under another name", made("example.com/v1", "Widget", having("Healthy", false))],
  ["InProgress", "Ready=False", made("example.com/v1", "Widget", having("Ready", false, "Failed"))],
  ["InProgress", "Reconciling", made("example.com/v1", "Widget", having("Reconciling", true))],
  ["Failed", "Stalled", made("example.com/v1", "Widget", having("Stalled", true))],
  ["Current", "a finished rollout", running],
  ["InProgress", "a stale generation", withMetadata(running, { generation: 2 })],
  ["InProgress", "an old Pod that remains", withStatus(running, { replicas: 2 })],
  ["Failed", "a missed deadline", withStatus(running, having("Progressing", false, "ProgressDeadlineExceeded"))],
  ["Terminating", "a deleted object", withMetadata(running, { deletionTimestamp: "2026-03-02T10:00:00Z" })],
  ["Current", "a settled StatefulSet", made("apps/v1", "StatefulSet", replicas)],
  ["InProgress", "one between revisions", made("apps/v1", "StatefulSet", { ...replicas, updateRevision: "b" })],
  ["InProgress", "an unobserved DaemonSet", made("apps/v1", "DaemonSet", { desiredNumberScheduled: 0 })],
  ["Current", "an established CRD", crd("example.com/v1", "Widget", "widgets", START)],
  ["InProgress", "a running Job", made("batch/v1", "Job", { active: 1 })],
  ["Current", "a suspended Job", made("batch/v1", "Job", {}, { suspend: true })],
  ["Current", "a failed Pod", withStatus(pod(web), { phase: "Failed" })],
  ["Failed", "a crash loop", withStatus(pod(web, "CrashLoopBackOff"), { phase: "Running" })],
  ["InProgress", "an unbound claim", made("v1", "PersistentVolumeClaim", { phase: "Pending" })],
])("%s: %s", (status, _, subject) => {
  expect(kstatus(subject).status).toBe(status);
});

test("an unschedulable Pod fails only after a while", () => {
  const waiting = withStatus(pod(web), having("PodScheduled", false, "Unschedulable"));
  expect([false, true].map((lasted) => kstatus(waiting, () => lasted).status)).toEqual(["InProgress", "Failed"]);
});
