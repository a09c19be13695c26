import { describe, expect, test } from "vitest";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import { KIND } from "@/lib/model/kinds";
import { Live } from "@/lib/model/live";
import { refOf } from "@/lib/model/ref";
import {
  condition,
  deployment,
  MINUTE,
  object,
  olmInstall,
  pod,
  START,
  webhookServer,
  withMetadata,
  withSpec,
  type Phase,
} from "@/e2e/support/cluster/objects";
import { STUCK_INSTALLS } from "@/e2e/support/cluster/objects-stuck";
import { actualOf } from "../actual";
import { expectDiagnosis, judged, liveOf } from "@/e2e/support/readiness";
import { crdsOfSubscription } from "./links";

describe.each(STUCK_INSTALLS)("$name", (state) => {
  test("is diagnosed", () => expectDiagnosis(state, liveOf(state.objects)));

  test(state.atOnce ? "is stuck at once" : "is normal for a moment", () => {
    const actual = actualOf(state.ref, liveOf(state.objects, { minutes: 0.5 }));
    expect([actual.state, actual.stuck?.reason]).toEqual(
      state.atOnce ? ["failed", state.reason] : ["progressing", undefined],
    );
  });
});

const i = olmInstall("shop");
const READY_AT = START + MINUTE;
const SUCCESS: Phase[] = [
  ["Installing", "InstallSucceeded", START],
  ["Succeeded", "InstallSucceeded", READY_AT],
];
const base = [i.catalog(), i.operatorGroup, i.crd, i.plan({ phase: "Complete" })];
const running = deployment({ ...i.named("widgets"), readyAt: READY_AT });
const broken = [deployment(i.named("widgets")), pod(i.named("widgets"), "ImagePullBackOff")];
const healthy = [...base, i.csv(...SUCCESS), running];
const installed = i.subscription(i.installed);

test("is ready when its operator is, and knows since when", () => {
  expect(judged(installed, healthy)).toMatchObject({ state: "ready", firstReadyAt: READY_AT, notice: undefined });
});

test("a full log no longer dates the first success", () => {
  const log = Array.from({ length: 10 }, () => SUCCESS).flat();
  expect(judged(installed, [...base, i.csv(...log), running]).firstReadyAt).toBeUndefined();
});

test("AtLatestKnown is followed down to the Pod", () => {
  const actual = judged(installed, [...base, i.csv(["Installing", "InstallSucceeded", START]), ...broken], {
    minutes: 3,
  });
  expect(actual.chain).toEqual(["Subscription", "InstallPlan", "ClusterServiceVersion", "Deployment", "Pod"]);
  expect([actual.state, actual.since, actual.stuck, actual.wasReady]).toEqual(["failed", START, undefined, undefined]);
});

test("an operator that broke later is down, not stuck, and its outage is dated through OLM's retries", () => {
  const brokeAt = START + 10 * MINUTE;
  const csv = i.csv(
    ...SUCCESS,
    ["Failed", "ComponentUnhealthy", brokeAt],
    ["Installing", "InstallWaiting", brokeAt + MINUTE],
  );
  const actual = judged(installed, [...base, csv, ...broken]);
  expect(actual).toMatchObject({ state: "failed", wasReady: true, since: brokeAt, firstReadyAt: READY_AT });
  expect(actual.stuck).toBeUndefined();
});

test("OLM checking a CSV again is no outage while its Deployments serve", () => {
  const csv = i.csv(...SUCCESS, ["Pending", "NeedsCertRotation", START + 10 * MINUTE]);
  expect(judged(installed, [...base, csv, running]).state).toBe("ready");
});

test("an upgrade that waits for approval is a notice", () => {
  const upgrading = i.subscription({ ...i.installed, currentCSV: "widgets.v2.0.0" });
  const actual = judged(upgrading, [...healthy, i.plan({ phase: "RequiresApproval" }, false)]);
  expect(actual).toMatchObject({ state: "ready", notice: "an upgrade to widgets.v2.0.0 waits for approval" });
  expect(actual.stuck).toBeUndefined();
});

test.each([
  ["BundleUnpackFailed", "bundle-unpack-failed"],
  ["InstallPlanFailed", "install-plan-failed"],
])("%s in an upgrade is told, whether or not the rest of the install was read", (type, reason) => {
  const conditions = [condition(type, true, type, START)];
  const upgrading = i.subscription({ ...i.installed, currentCSV: "widgets.v2.0.0", conditions });
  expect(judged(upgrading, healthy)).toMatchObject({ state: "ready", stuck: { reason } });
  expect(
    actualOf(refOf(upgrading), new Live(new Map([["in-cluster", clusterFromObjects([upgrading], START)]]), START)).stuck
      .reason,
  ).toBe(reason);
});

test("the old version serves while its successor installs", () => {
  const old = withMetadata(i.csv(...SUCCESS, ["Replacing", "BeingReplaced", START]), { name: "widgets.v0.9.0" });
  const next = withSpec(i.csv(["Pending", "RequirementsNotMet", START]), { replaces: "widgets.v0.9.0" });
  expect(judged(installed, [...base, old, next, running])).toMatchObject({
    state: "ready",
    stuck: { reason: "csv-pending" },
  });
});

test("a neighbour's failure to resolve does not take a running operator down", () => {
  const conditions = [condition("ResolutionFailed", true, "ConstraintsNotSatisfiable", START)];
  expect(judged(i.subscription({ ...i.installed, conditions }), healthy)).toMatchObject({
    state: "ready",
    stuck: { reason: "resolution-failed", guess: true },
  });
});

test("a webhook that the operator made for its CRDs must work, and a policy engine's need not", () => {
  const server = webhookServer(i.named("hook"), i.group);
  expect(judged(installed, [...healthy, ...Object.values(server)]).chain.slice(-3)).toEqual([
    "ValidatingWebhookConfiguration",
    "Service",
    "Deployment",
  ]);
  const rules = [{ apiGroups: [i.group, "apps"], resources: ["*"] }];
  const policy = {
    ...server.configuration,
    webhooks: [{ name: "policy", rules, clientConfig: { service: i.named("hook") } }],
  };
  expect(judged(installed, [...healthy, policy]).state).toBe("ready");
});

test("what cannot be read is unknown, and raises no alarm", () => {
  expect(judged(installed, healthy, { coverage: { [KIND.csv]: "forbidden" } }).state).toBe("unknown");
  const fresh = judged(i.subscription(), [i.catalog()], {
    minutes: 5,
    coverage: { [KIND.operatorGroup]: "forbidden" },
  });
  expect([fresh.state, fresh.stuck]).toEqual(["progressing", undefined]);
});

test("its CRDs come from the CSV, else from its own steps of the plan", () => {
  const step = (resolving: string, name: string) => ({
    resolving,
    resource: { kind: "CustomResourceDefinition", name },
  });
  const plan = i.plan({
    plan: [step(i.csvName, "widgets.a.example.com"), step("gadgets.v1", "gadgets.b.example.com")],
  });
  const crds = (...objects: (typeof plan)[]) => crdsOfSubscription(installed, liveOf(objects).cluster("in-cluster"));
  expect(crds(plan)).toEqual([{ name: "widgets.a.example.com", group: "a.example.com" }]);
  expect(crds(plan, i.csv(...SUCCESS))).toEqual([{ name: `widgets.${i.group}`, group: i.group, kind: "Widget" }]);
});

describe("OLM v1", () => {
  const extension = (isInstalled: boolean, reason: string, message?: string) =>
    object(
      "olm.operatorframework.io/v1",
      "ClusterExtension",
      { name: "widgets", at: START },
      {
        spec: { namespace: "shop" },
        status: {
          conditions: [
            condition("Installed", isInstalled, "", START),
            condition("Progressing", true, reason, START, message),
          ],
        },
      },
    );
  const owned = { ...i.named("widgets"), labels: { "olm.operatorframework.io/owner-name": "widgets" } };

  test("Installed is not enough", () => {
    expect(judged(extension(true, "Succeeded"), [deployment(owned)]).state).toBe("progressing");
    expect(judged(extension(true, "Succeeded"), [deployment({ ...owned, readyAt: START })]).state).toBe("ready");
  });

  test.each([
    ["Retrying", 'no bundles found for package "widgets"', "resolution-failed"],
    ["Retrying", "CustomResourceDefinition 'a.b.c' already exists in namespace ''", "leftover-crds"],
    ["Blocked", "invalid bundle", "extension-blocked"],
  ])("%s: %s", (reason, message, expected) => {
    const stuck = { reason: expected, mayRecover: reason === "Retrying" };
    expect(judged(extension(false, reason, message)).stuck).toEqual(stuck);
    const upgrade = judged(extension(true, reason, message), [deployment({ ...owned, readyAt: START })]);
    expect(upgrade).toMatchObject({ state: "ready", stuck });
  });
});
