import { describe, expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { trimLive } from "@/lib/kube/redact/trim-live";
import { argoCd, believe, objectOf } from "@/e2e/support/health/believe";

/** "Ready=False:Reason". */
const conditions = (...written) =>
  written.map((text) => {
    const [type, status, reason] = text.split(/[=:]/);
    return { type, status, reason };
  });
const having = (...written) => ({ status: { conditions: conditions(...written) } });
const rolledOut = { observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1, readyReplicas: 1 };
const SUBSCRIPTION = "operators.coreos.com/Subscription";
const CRD = "apiextensions.k8s.io/CustomResourceDefinition";
const HPA = "autoscaling/HorizontalPodAutoscaler";
const awaitsApproval = (installedCSV?) => ({
  spec: { installPlanApproval: "Manual" },
  status: { state: "UpgradePending", installedCSV, conditions: conditions("InstallPlanPending=True:RequiresApproval") },
});
const pulling = { phase: "Pending", containerStatuses: [{ state: { waiting: { reason: "ImagePullBackOff" } } }] };

test.each([
  ["3.5", "apps/Deployment", { status: rolledOut }, "Healthy"],
  ["3.5", "apps/Deployment", { status: { ...rolledOut, observedGeneration: 0 } }, "Progressing"],
  ["3.5", "apps/Deployment", { status: { ...rolledOut, replicas: 2 } }, "Progressing"],
  ["3.5", "apps/Deployment", { spec: { paused: true } }, "Suspended"],
  ["3.5", "apps/Deployment", { spec: { replicas: 0 }, status: { observedGeneration: 1 } }, "Healthy"],
  ["3.5", "apps/StatefulSet", { status: { ...rolledOut, updateRevision: "b", currentRevision: "a" } }, "Progressing"],
  ["3.5", "apps/DaemonSet", { status: { observedGeneration: 1, desiredNumberScheduled: 3 } }, "Progressing"],
  ["3.5", "batch/Job", having("Suspended=False"), "Healthy"],
  ["3.5", "batch/Job", having("Failed=True"), "Degraded"],
  ["3.5", "Pod", { status: pulling }, "Degraded"],
  ["3.5", "Pod", { spec: { restartPolicy: "Never" }, status: pulling }, "Progressing"],
  ["3.5", "PersistentVolumeClaim", { status: { phase: "constructor" } }, "Unknown"],
  ["3.5", "networking.k8s.io/Ingress", { status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } } }, "Healthy"],
  ["3.4", HPA, having("AbleToScale=True", "ScalingActive=False:InvalidSelector"), "Healthy"],
  ["3.5", HPA, having("AbleToScale=True", "ScalingActive=False:InvalidSelector"), "Degraded"],
  ["3.4", CRD, having("Established=False:Installing"), "Degraded"],
  ["3.5", CRD, having("Established=False:Installing"), "Progressing"],
  ["2.14", SUBSCRIPTION, having("CatalogSourcesUnhealthy=False"), "Healthy"],
  ["3.0", SUBSCRIPTION, having("CatalogSourcesUnhealthy=False"), "Progressing"],
  ["3.0", SUBSCRIPTION, having("ResolutionFailed=True"), "Degraded"],
  ["3.4", SUBSCRIPTION, awaitsApproval("a.v1"), "Progressing"],
  ["3.5", SUBSCRIPTION, awaitsApproval("a.v1"), "Healthy"],
  ["3.5", SUBSCRIPTION, awaitsApproval(), "Progressing"],
  ["2.9", "cert-manager.io/Certificate", having("Ready=False", "Issuing=True"), "Degraded"],
  ["2.10", "cert-manager.io/Certificate", having("Ready=False", "Issuing=True"), "Progressing"],
  ["3.5", "external-secrets.io/ClusterExternalSecret", having("Ready=True", "NotReady=True"), "Degraded"],
  ["3.5", "ec2.aws.upbound.io/VPC", {}, "Healthy"],
  ["3.2", "ec2.aws.upbound.io/VPC", having("Ready=True", "Synced=False"), "Healthy"],
  ["3.3", "ec2.aws.upbound.io/VPC", having("Ready=True", "Synced=False"), "Degraded"],
  ["3.5", "aws.upbound.io/ProviderConfig", { status: { users: 2 } }, "Healthy"],
  ["3.5", "s3.aws.crossplane.io/Bucket", having("Synced=False:ReconcilePaused"), "Suspended"],
  ["3.5", "pkg.crossplane.io/Provider", having("Installed=True:Active", "Healthy=False:Unhealthy"), "Degraded"],
  ["2.14", "argoproj.io/ApplicationSet", {}, "Healthy"],
  ["3.0", "argoproj.io/ApplicationSet", {}, "Progressing"],
])("on %s the built-in check calls a trimmed %s with %j %s", (version, key, fields, health) => {
  expect(believe(trimLive(objectOf(key, fields)), argoCd(version))).toMatchObject({ health, basis: "built-in" });
});

describe("where the verdict comes from", () => {
  const kafka = objectOf("kafka.strimzi.io/Kafka");
  const reporting = (object, status) => {
    const entry = { group: object.apiVersion.split("/")[0], kind: object.kind, namespace: "shop", name: "a" };
    const fields = { status: { resources: [{ ...entry, health: { status } }] } };
    return objectOf("argoproj.io/Application", fields, { name: "shop", namespace: "argocd" });
  };

  test("a built-in script that Wavegate lacks is unknown, unless Argo CD stored its verdict", () => {
    expect(believe(kafka)).toMatchObject({ health: "Unknown", basis: "unknown" });
    expect(plainText(believe(kafka).message)).toContain("cannot know");
    const stored = believe(kafka, undefined, [kafka, reporting(kafka, "Degraded")]);
    expect(stored).toMatchObject({ health: "Degraded", basis: "reported" });
  });

  test("a stored Missing does not outlive the object's arrival", () => {
    const issuer = objectOf("cert-manager.io/Issuer");
    expect(believe(issuer, undefined, [issuer, reporting(issuer, "Missing")]).health).toBe("Progressing");
  });

  test("an object is Missing only where its kind was listed", () => {
    const [wanted, other] = ["a", "b"].map((name) => objectOf("apps/Deployment", {}, { name }));
    expect(believe(wanted, undefined, [other]).health).toBe("Missing");
    expect(believe(wanted, undefined, [])).toMatchObject({ health: "Unknown", basis: "unknown" });
  });

  test("no check is a verdict of its own, until the object is being deleted", () => {
    const deletionTimestamp = "2026-01-01T00:00:00Z";
    const heldHook = objectOf(
      "ConfigMap",
      {},
      { deletionTimestamp, finalizers: ["argocd.argoproj.io/hook-finalizer"] },
    );
    expect(believe(objectOf("ConfigMap")).health).toBe("NoCheck");
    expect(believe(objectOf("ConfigMap", {}, { deletionTimestamp })).health).toBe("Progressing");
    expect(believe(trimLive(heldHook)).health).toBe("NoCheck");
  });

  test("scripts speak through their verdicts, and overlapping wildcards only when they agree", () => {
    const customChecks = ["*", "a.io/*"].map((key) => ({ key, scriptId: key, probe: () => ({ proves: "nothing" }) }));
    const judged = (first, second) =>
      believe(objectOf("a.io/B", { verdicts: { "*": first, "a.io/*": second } }), { ...argoCd("3.5"), customChecks });
    expect(judged({ health: "Degraded" }, { health: "Degraded" })).toMatchObject({
      health: "Degraded",
      basis: "script",
    });
    expect(judged({ health: "Healthy" }, { health: "Degraded" })).toMatchObject({
      health: "Unknown",
      basis: "unknown",
    });
    expect(judged({ failed: true }, { failed: true })).toMatchObject({ health: "Unknown", basis: "script" });
    expect(judged(undefined, undefined)).toMatchObject({ health: "Unknown", basis: "unknown" });
  });
});
