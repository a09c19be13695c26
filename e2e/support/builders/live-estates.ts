import { MINUTE, START } from "../cluster/objects";
import { analyze } from "@/lib/analysis/analyze";
import { isClusterScoped } from "@/lib/kube/catalog/scope";
import { kindKeyOf, refOf } from "@/lib/model/ref";
import { clustersOf } from "../readiness";
import { estateOf, lineOf } from "./estates";
import { deployment, widgetCrd } from "./manifests";

export const at = (minutes) => new Date(START + minutes * MINUTE).toISOString();

/** A manifest as the cluster holds it. */
export function applied(manifest, space, status = undefined, minutes = 0) {
  const namespace = isClusterScoped(kindKeyOf(manifest)) ? undefined : space;
  return {
    ...manifest,
    metadata: {
      ...manifest.metadata,
      namespace,
      uid: manifest.metadata.name,
      generation: 1,
      creationTimestamp: at(minutes),
    },
    status,
  };
}

export const condition = (type, isTrue, minutes = 0, reason = undefined) => ({
  type,
  status: isTrue ? "True" : "False",
  reason,
  lastTransitionTime: at(minutes),
  lastUpdateTime: at(minutes),
});

export const establishedCrd = () =>
  applied(widgetCrd(), "", { conditions: [condition("Established", true), condition("NamesAccepted", true)] });

/** `starting` has never been available; `down` finished its rollout first, and was lost at `minutes`. */
export function runningDeployment(name, space, state, minutes = 0) {
  const available = state === "ready" ? 1 : 0;
  return applied({ ...deployment(name), spec: { ...deployment(name).spec, replicas: 1 } }, space, {
    observedGeneration: 1,
    replicas: 1,
    updatedReplicas: 1,
    readyReplicas: available,
    availableReplicas: available,
    conditions: [
      condition("Available", available, minutes),
      condition(
        "Progressing",
        true,
        state === "ready" ? minutes : 0,
        state === "starting" ? "ReplicaSetUpdated" : "NewReplicaSetAvailable",
      ),
    ],
  });
}

export const NO_ENDPOINTS = (space) =>
  `Internal error occurred: failed calling webhook "check.widgets.example.com": failed to call webhook: Post "https://widget-operator.${space}.svc:443/?timeout=10s": no endpoints available for service "widget-operator"`;
export const NO_KIND = 'no matches for kind "Widget" in version "widgets.example.com/v1"';

/** A result of a sync: `Succeeded`, `Running`, or the message that refused it. */
export function result(manifest, outcome) {
  const refused = outcome !== "Succeeded" && outcome !== "Running";
  const { group, kind, name } = refOf(manifest);
  return {
    group,
    kind,
    name,
    syncPhase: "Sync",
    status: refused ? "SyncFailed" : "Synced",
    hookPhase: refused ? "Failed" : outcome,
    message: refused ? outcome : `${name} created`,
  };
}

/** An Application with its latest operation. `Retrying` is Argo CD's Running with a finish time. */
export function syncing(
  { definition },
  phase,
  results = [],
  { minutes = 0, message = "", sync = {}, status = {}, ...operationState } = {},
) {
  return applied(definition, "argocd", {
    sync: { status: phase === "Succeeded" ? "Synced" : "OutOfSync", revision: "aaaaaaaa", ...sync },
    health: { status: phase === "Succeeded" ? "Healthy" : "Progressing" },
    operationState: {
      phase: phase === "Retrying" ? "Running" : phase,
      message,
      operation: { retry: { limit: 5 } },
      startedAt: at(minutes),
      finishedAt: phase === "Running" ? undefined : at(minutes + 0.1),
      syncResult: { revision: "aaaaaaaa", resources: results },
      ...operationState,
    },
    ...status,
  });
}

export function liveEstate(apps, objects, { minutes = 2, coverage = {}, ...options } = {}) {
  const clusters = clustersOf(objects.flat(), { coverage: { "widgets.example.com/Widget": "listed", ...coverage } });
  return estateOf(apps, { ...options, clusters, now: START + minutes * MINUTE });
}

export const liveReport = (apps, objects, options = {}) => analyze(liveEstate(apps, objects, options));

export const nowLines = (report) => report.findings.filter(({ when }) => when === "now").map(lineOf);
