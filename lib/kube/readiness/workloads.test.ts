import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { refOf } from "@/lib/model/ref";
import {
  condition,
  deployment,
  MINUTE,
  object,
  pod,
  START,
  warning,
  withSpec,
  withStatus,
  workloadSpec,
} from "@/e2e/support/cluster/objects";
import { operatorActual } from "./actual";
import { judged, liveOf } from "@/e2e/support/readiness";

const web = { name: "web", namespace: "shop", at: START };
const starting = deployment(web);
const running = deployment({ ...web, readyAt: START + MINUTE });

test("a completed first rollout dates readiness", () => {
  expect(judged(running)).toMatchObject({ state: "ready", firstReadyAt: START + MINUTE });
});

test("a failing image pull is normal at first, then a failure with the registry's answer", () => {
  const pulling = pod(web, "ImagePullBackOff");
  const others = [
    pulling,
    warning(pulling, "Failed", "manifest unknown", START),
    warning(starting, "Other", "no", START),
  ];
  expect(judged(starting, others, { minutes: 0.5 }).state).toBe("progressing");
  const actual = judged(starting, others);
  expect(actual).toMatchObject({ state: "failed", since: START, advice: expect.stringContaining("no such image") });
  expect(actual.evidence.at(-1)?.events?.map(({ message }) => plainText(message))).toEqual(["manifest unknown"]);
});

test("a container that is killed for its memory says so, between back-offs too", () => {
  const lastState = { terminated: { reason: "OOMKilled", exitCode: 137 } };
  const killed = withStatus(pod(web), {
    containerStatuses: [{ name: "web", restartCount: 5, state: { running: {} }, lastState }],
  });
  expect(judged(starting, [killed]).summary).toContain("keeps running out of memory");
});

test("an unschedulable Pod is followed to its claim and the missing StorageClass", () => {
  const podSpec = { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "web" } }] };
  const conditions = [
    condition("PodScheduled", false, "Unschedulable", START, "pod has unbound immediate PersistentVolumeClaims"),
  ];
  const claim = object("v1", "PersistentVolumeClaim", web, {
    spec: { storageClassName: "fast" },
    status: { phase: "Pending" },
  });
  const actual = judged(starting, [withStatus(pod({ ...web, podSpec }), { conditions, containerStatuses: [] }), claim]);
  expect(actual).toMatchObject({ state: "failed", summary: "StorageClass fast does not exist" });
  expect(actual.chain).toEqual(["Deployment", "Pod", "PersistentVolumeClaim", "StorageClass"]);
});

test("a missing Secret is followed to the Certificate that should write it, and on to its Issuer", () => {
  const waiting = pod(web);
  const mount = warning(
    waiting,
    "FailedMount",
    'MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found',
    START,
  );
  const certificate = object("cert-manager.io/v1", "Certificate", web, {
    spec: { secretName: "web-tls", issuerRef: { name: "ca" } },
  });
  const issuer = object(
    "cert-manager.io/v1",
    "Issuer",
    { ...web, name: "ca" },
    {
      status: { conditions: [condition("Ready", false, "ErrGetKeyPair", START)] },
    },
  );
  expect(judged(starting, [waiting, mount]).summary).toContain("Secret web-tls does not exist");
  expect(judged(starting, [waiting, mount, certificate, issuer]).chain).toEqual([
    "Deployment",
    "Pod",
    "Secret",
    "Certificate",
    "Issuer",
  ]);
});

test("a missing ConfigMap is read from the container's status", () => {
  const actual = judged(starting, [pod(web, "CreateContainerConfigError", 'configmap "settings" not found')]);
  expect(actual.evidence.at(-1)).toMatchObject({ ref: { kind: "ConfigMap", name: "settings" }, state: "absent" });
});

test("a quota explains a Deployment without Pods", () => {
  const conditions = [condition("ReplicaFailure", true, "FailedCreate", START, "exceeded quota: compute")];
  expect(judged(withStatus(starting, { conditions }))).toMatchObject({
    state: "failed",
    command: "kubectl -n shop describe resourcequota",
  });
});

test("a rollout that still serves is ready, and names what holds it", () => {
  const actual = judged(withStatus(running, { replicas: 2 }), [pod(web, "ImagePullBackOff")]);
  expect(actual).toMatchObject({
    state: "ready",
    chain: ["Deployment", "Pod"],
    notice: expect.stringContaining("cannot pull"),
  });
});

test("losing one of two Pods is a notice, and losing both an outage", () => {
  const pair = deployment({ ...web, replicas: 2, readyAt: START });
  expect(judged(withStatus(pair, { availableReplicas: 1 })).state).toBe("ready");
  expect(judged(withStatus(pair, { availableReplicas: 0 }))).toMatchObject({ state: "progressing", wasReady: true });
});

test("scaled to zero is a choice for an application and an outage for an operator", () => {
  const idle = withSpec(running, { replicas: 0 });
  expect(judged(idle).state).toBe("ready");
  expect(operatorActual(refOf(idle), liveOf([idle])).state).toBe("failed");
});

test.each([
  ["StatefulSet", { replicas: 3, updatedReplicas: 3, readyReplicas: 3 }, "ready"],
  ["StatefulSet", { replicas: 3, updatedReplicas: 3, readyReplicas: 1 }, "progressing"],
  ["DaemonSet", { observedGeneration: 1, desiredNumberScheduled: 9, numberAvailable: 8 }, "ready"],
  ["DaemonSet", { desiredNumberScheduled: 0 }, "progressing"],
])("%s with %o is %s", (kind, status, state) => {
  expect(judged(object("apps/v1", kind, web, { spec: workloadSpec({ ...web, replicas: 3 }), status })).state).toBe(
    state,
  );
});

test("a Job is ready only once it has completed", () => {
  const job = (...conditions: object[]) => judged(object("batch/v1", "Job", web, { status: { conditions } })).state;
  expect([job(), job(condition("Complete", true, "", START)), job(condition("Failed", true, "", START))]).toEqual([
    "progressing",
    "ready",
    "failed",
  ]);
});
