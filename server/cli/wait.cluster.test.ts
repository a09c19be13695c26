import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { synced } from "@/server/features/demo/objects/application";
import { crd } from "@/server/features/demo/objects/object";
import { kustomization, release } from "@/e2e/support/builders/flux";
import { builtCli } from "@/e2e/support/cli/built-cli";
import { startControlPlane } from "@/e2e/support/cluster/control-plane";
import { deployment, namespace, object, pod, withStatus } from "@/e2e/support/cluster/objects";

const { bin, env } = builtCli();
const at = Date.now() - 3_600_000;
let plane;

function unit(name, readyAt) {
  const workload = { name, namespace: "shop", at, readyAt };
  const health = readyAt ? "Healthy" : "Progressing";
  const objects = synced({
    name,
    path: name,
    namespace: "shop",
    startedAt: at,
    health,
    waves: [[0, [deployment(workload)]]],
  });
  return [...objects, pod(workload, "ImagePullBackOff", "Back-off pulling image")];
}

function wait(...args) {
  const child = spawn(process.execPath, [bin, "wait", ...args, "--offline", "--kubeconfig", plane.kubeconfig], { env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  return { output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
}

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.installCrds([{ apiVersion: "argoproj.io/v1alpha1", kind: "Application" }]);
  // Unlike an Application, a Flux object has a status that leaves its generation alone.
  await plane.apply([
    crd("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "kustomizations", at),
    crd("helm.toolkit.fluxcd.io/v2", "HelmRelease", "helmreleases", at),
  ]);
  const account = object("v1", "ServiceAccount", { name: "default", namespace: "shop", at });
  await plane.apply([namespace("argocd", at), namespace("shop", at), account, ...unit("dark", undefined)]);
});
afterAll(() => plane?.stop());

it.concurrent("says what it waits for, and returns once the unit is ready at its current spec", async () => {
  const { output, ended } = wait("web");
  const says = (words) => vi.waitFor(() => expect(output.stderr).toContain(words), 60_000);
  await says("No unit is named web yet");

  const [application, workload] = unit("web", at);
  const { source, destination } = application.spec;
  const comparedTo = (path) => ({
    sync: { status: "Synced", comparedTo: { source: { ...source, path }, destination } },
  });
  await plane.apply([workload, withStatus(application, comparedTo("older"))]);
  await says("Application web has a newer spec than its status is about");

  await plane.apply([withStatus(workload, { replicas: 2 }), withStatus(application, comparedTo("web"))]);
  await says("Deployment web is rolling out");

  await plane.apply([workload]);
  expect(await ended).toMatchObject({ status: 0, stdout: "Application web is ready.\nArgo CD: Healthy, Synced\n" });
});

it.concurrent("times out with the cause", async () => {
  const { output, ended } = wait("argocd/dark", "--timeout", "0");
  expect((await ended).status).toBe(1);
  expect(output.stdout).toMatch(/ImagePullBackOff[^]*Timed out: Application dark serves nothing/);
  expect(await wait("nothing", "--timeout", "1ms").ended).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Timed out/),
  });
});

it.concurrent("fails at once on a sync that has given up", async () => {
  const [application, ...rest] = unit("refused", at);
  const operationState = { ...application.status.operationState, phase: "Failed", message: "denied by policy" };
  const sync = { ...application.status.sync, status: "OutOfSync" };
  await plane.apply([withStatus(application, { operationState, sync }), ...rest]);
  const { status, stdout } = await wait("refused", "--timeout", "1h", "--format", "json").ended;
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: "failed", findings: [{ rule: "stuck-sync" }] });
  expect(stdout).toContain("denied by policy");
});

it.concurrent("fails at once on an error that no retry cures, with a command for this context", async () => {
  const [application, ...rest] = unit("renamed", at);
  const now = new Date().toISOString();
  const message = 'Deployment.apps "renamed" is invalid: spec.selector: Invalid value: {}: field is immutable';
  const operationState = {
    phase: "Running",
    message,
    startedAt: now,
    finishedAt: now,
    operation: { retry: { limit: 5 } },
  };
  const sync = { ...application.status.sync, status: "OutOfSync" };
  await plane.apply([withStatus(application, { operationState, sync }), ...rest]);
  const { status, stdout } = await wait("renamed", "--timeout", "1h").ended;
  expect(status).toBe(1);
  expect(stdout).toMatch(/kubectl -n shop delete deployment renamed --context \S+/);
});

it.concurrent("follows a Flux unit and the release in it", async () => {
  const said = (type, status, reason, message = "") => ({
    type,
    status,
    reason,
    message,
    lastTransitionTime: new Date().toISOString(),
  });
  const entries = [{ id: "shop_chart_helm.toolkit.fluxcd.io_HelmRelease", v: "v2" }];
  const apps = (observedGeneration) =>
    kustomization(
      "shop/apps",
      {},
      { observedGeneration, inventory: { entries }, conditions: [said("Ready", "True", "ReconciliationSucceeded")] },
    );
  const chart = (...conditions) =>
    release("shop/chart", {}, { observedGeneration: 1, history: [{ status: "deployed" }], conditions });
  await plane.apply([
    apps(0),
    chart(said("Ready", "Unknown", "Progressing", "Running 'upgrade' action with timeout of 5m0s")),
  ]);
  const { output, ended } = wait("Kustomization/shop/apps");
  const says = (words) => vi.waitFor(() => expect(output.stderr).toContain(words), 60_000);
  await says("Kustomization apps has a newer spec");
  await plane.apply([apps(1)]);
  await says("HelmRelease chart");
  await plane.apply([chart(said("Ready", "True", "UpgradeSucceeded"))]);
  expect(await ended).toMatchObject({ status: 0, stdout: expect.stringContaining("Kustomization apps is ready.") });

  await plane.apply([
    chart(
      said("Ready", "False", "UpgradeFailed", "has no deployed releases"),
      said("Stalled", "True", "RetriesExceeded"),
    ),
  ]);
  expect(await wait("apps", "--timeout", "1h").ended).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /has no deployed releases[^]*--reset --context \S+[^]*Failed: HelmRelease chart has given up/,
    ),
  });
});
