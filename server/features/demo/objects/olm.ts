import { createHash } from "node:crypto";
import { textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { condition, object, timestamp, type Identity } from "./object";
import { REGISTRY } from "./workloads";

export const OLM = "operators.coreos.com/v1alpha1";
export const CATALOG = { name: "community-operators", namespace: "olm" };

export function catalogSource(identity: Identity, lastObservedState = "READY"): KubeObject {
  return object(OLM, "CatalogSource", identity, {
    spec: { sourceType: "grpc", image: `${REGISTRY}/community/catalog:latest` },
    status: { connectionState: { lastObservedState } },
  });
}

export function operatorGroup(identity: Identity): KubeObject {
  return object("operators.coreos.com/v1", "OperatorGroup", identity, { spec: {}, status: { namespaces: [""] } });
}

/** A Subscription to the package of its own name. */
export function subscription(identity: Identity, status: Fields = {}, spec: Fields = {}): KubeObject {
  const source = { source: CATALOG.name, sourceNamespace: CATALOG.namespace };
  const conditions = [condition("CatalogSourcesUnhealthy", false, "AllCatalogSourcesHealthy", identity.at)];
  return object(OLM, "Subscription", identity, {
    spec: { name: identity.name, channel: "stable", ...source, installPlanApproval: "Automatic", ...spec },
    status: { conditions, ...status },
  });
}

/** What OLM writes on a Subscription as soon as the CSV exists, whatever its phase. */
export function installedStatus(csvName: string, planName: string): Fields {
  return { state: "AtLatestKnown", currentCSV: csvName, installedCSV: csvName, installPlanRef: { name: planName } };
}

export function installPlan(identity: Identity, csvName: string, status: Fields, approved = true): KubeObject {
  const spec = { approval: approved ? "Automatic" : "Manual", approved, clusterServiceVersionNames: [csvName] };
  return object(OLM, "InstallPlan", identity, { spec, status });
}

export type Phase = [phase: string, reason: string, at: number, message?: string];

export interface Bundle {
  crds: readonly KubeObject[];
  deployments: readonly string[];
  spec?: Fields;
}

/** The last entry of the log is the present phase. */
export function csv(identity: Identity, { crds, deployments, spec }: Bundle, log: readonly Phase[]): KubeObject {
  const conditions = log.map(([phase, reason, at, message]) => ({
    phase,
    reason,
    message,
    lastTransitionTime: timestamp(at),
  }));
  const owned = crds.map((crd) => ({
    name: crd.metadata.name,
    kind: textAt(crd, "spec", "names", "kind"),
    version: "v1",
  }));
  return object(OLM, "ClusterServiceVersion", identity, {
    spec: {
      installModes: [{ type: "AllNamespaces", supported: true }],
      customresourcedefinitions: { owned },
      install: { strategy: "deployment", spec: { deployments: deployments.map((name) => ({ name })) } },
      ...spec,
    },
    status: { ...conditions.at(-1), conditions },
  });
}

export function ownedBy(csvName: string, namespace: string): Record<string, string> {
  return { "olm.owner": csvName, "olm.owner.kind": "ClusterServiceVersion", "olm.owner.namespace": namespace };
}

const DEADLINE = 600_000;

/** An unpack Job that ran into its deadline. */
export function failedUnpackJob(bundleImage: string, at: number, namespace = CATALOG.namespace): KubeObject {
  const name = createHash("sha256").update(bundleImage).digest("hex").slice(0, 63);
  const spec = {
    restartPolicy: "Never",
    initContainers: [{ name: "pull", image: bundleImage }],
    containers: [
      { name: "extract", image: `${REGISTRY}/olm/opm:v1`, env: [{ name: "CONTAINER_IMAGE", value: bundleImage }] },
    ],
  };
  const conditions = ["FailureTarget", "Failed"].map((type) =>
    condition(type, true, "DeadlineExceeded", at + DEADLINE, "Job was active longer than specified deadline"),
  );
  return object(
    "batch/v1",
    "Job",
    { name, namespace, at },
    {
      spec: { backoffLimit: 3, activeDeadlineSeconds: DEADLINE / 1000, template: { spec } },
      status: { startTime: timestamp(at), failed: 1, conditions },
    },
  );
}
