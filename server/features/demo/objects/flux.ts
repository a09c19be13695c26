import type { Fields, KubeObject } from "@/lib/model/kube";
import { refOf } from "@/lib/model/ref";
import { condition, object, timestamp, type Identity } from "./object";

export const SOURCE_API = "source.toolkit.fluxcd.io/v1";
export const KUSTOMIZE_API = "kustomize.toolkit.fluxcd.io/v1";
export const HELM_API = "helm.toolkit.fluxcd.io/v2";
export const REVISION = "main@sha1:4f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39";

export function inventory(objects: readonly KubeObject[]): Fields {
  const entries = objects.map((applied) => {
    const { namespace = "", name, group, kind } = refOf(applied);
    return { id: [namespace, name, group, kind].join("_"), v: applied.apiVersion.replace(/^.*\//, "") };
  });
  return { entries };
}

function run(outcome: string, at: number): Fields {
  const times = { firstReconciled: timestamp(at), lastReconciled: timestamp(at), lastReconciledDuration: "1s" };
  return { ...times, lastReconciledStatus: outcome, totalReconciliations: 1, metadata: { revision: REVISION } };
}

export function applied(at: number, objects: readonly KubeObject[]): Fields {
  return {
    observedGeneration: 1,
    lastAppliedRevision: REVISION,
    lastAttemptedRevision: REVISION,
    conditions: [condition("Ready", true, "ReconciliationSucceeded", at, `Applied revision: ${REVISION}`)],
    history: [run("ReconciliationSucceeded", at)],
    inventory: inventory(objects),
  };
}

export function checkingHealth(at: number, objects: readonly KubeObject[]): Fields {
  const message = `Running health checks for revision ${REVISION} with a timeout of 5m0s`;
  return {
    observedGeneration: -1,
    lastAttemptedRevision: REVISION,
    conditions: [
      condition("Reconciling", true, "Progressing", at, message),
      { ...condition("Ready", false, "Progressing", at, "Reconciliation in progress"), status: "Unknown" },
      { ...condition("Healthy", false, "Progressing", at, message), status: "Unknown" },
    ],
    inventory: inventory(objects),
  };
}

export function waitingFor(dependency: string, at: number): Fields {
  const message = `dependency 'flux-system/${dependency}' is not ready`;
  return { observedGeneration: -1, conditions: [condition("Ready", false, "DependencyNotReady", at, message)] };
}

/** A Kustomization that has never got through its dry run, and so has no inventory. */
export function refused(message: string, at: number): Fields {
  return {
    observedGeneration: -1,
    lastAttemptedRevision: REVISION,
    conditions: [
      condition("Reconciling", true, "ProgressingWithRetry", at),
      condition("Ready", false, "ReconciliationFailed", at, message),
    ],
    history: [run("ReconciliationFailed", at)],
  };
}

export function kustomization(identity: Omit<Identity, "namespace">, spec: Fields, status: Fields): KubeObject {
  const common = { interval: "1h", prune: true, sourceRef: { kind: "GitRepository", name: "flux-system" } };
  const content = { spec: { ...common, ...spec }, status };
  return object(KUSTOMIZE_API, "Kustomization", { ...identity, namespace: "flux-system" }, content);
}
