import type { Controller } from "@/lib/model/controller";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import { clusterOf } from "@/lib/model/ref";
import { argoOrderAdvice, argoResumeAdvice, argoStopCommand } from "./advice";
import { awaitsAfterRefusal } from "./after-refusal";
import { destinationClusterOf } from "./application-spec";
import { argoBelieved } from "./health/believed";
import { lifecycle } from "./lifecycle";
import { argoWorkloads } from "./settings/workloads";
import { placeUnread } from "./place-tasks";
import { argoReportedStatus } from "./reported-status";
import { argoRemovals } from "./removals";
import { instanceFor } from "./settings/instance-for";
import { simulation } from "./simulation";
import { argoSyncState } from "./sync-state";
import { structuralStatus } from "./tasks";
import { argoUnits } from "./units";
import { argoWebAddress } from "./web-address";

export const argocd: Controller = {
  name: "argocd",
  title: "Argo CD",
  words: {
    atWork: (currentWave) => (currentWave ? `syncing ${currentWave}` : "syncing"),
    passes: (what) => say`calls ${what} Healthy`,
    passesTooSoon: ({ ref }) => say`each ${ref.kind} passes its gate too soon`,
  },
  footprint: {
    applierName: /application-controller$/,
    image: /argo-?cd/,
    charts: ["argo-cd"],
    ownsGroup: (group) => group === "argoproj.io",
  },
  simulation,
  lifecycle,
  refreshAnnotation: "argocd.argoproj.io/refresh",
  checksAreSetPer: "kind",
  hasSyncOperations: true,
  unitKinds: [KIND.application, KIND.applicationSet],
  destinationOf: (definition, known, holder) => ({
    cluster: destinationClusterOf(definition, known, holder),
    namespace: textAt(definition, "spec", "destination", "namespace"),
  }),
  namedObjects: ({ status }) =>
    [...itemsAt(status, "resources"), ...itemsAt(status, "operationState", "syncResult", "resources")].map((entry) => ({
      group: textAt(entry, "group") ?? "",
      kind: textAt(entry, "kind") ?? "",
      namespace: textAt(entry, "namespace"),
    })),
  units: argoUnits,
  placeUnread,
  structuralStatus,
  reportHead(estate) {
    const [{ version, versionFrom, url }] = estate.argocd.instances;
    return { argocd: { version: `${version.major}.${version.minor}`, from: versionFrom, url } };
  },
  projectOf: (object) => textAt(object, "spec", "project"),
  webAddress: (unit, estate) => argoWebAddress(unit, estate.argocd),
  syncState: argoSyncState,
  reportedStatus: argoReportedStatus,
  believed(resource, live, estate) {
    const { unit, check } = resource;
    if (resource.wave.phase !== "Step")
      return argoBelieved(resource, instanceFor(estate.argocd, unit.definition), live);
    const child = live.get(resource.ref);
    const done =
      textAt(child, "status", "health", "status") === "Healthy" &&
      textAt(child, "status", "sync", "status") === "Synced";
    return {
      health: done ? "Healthy" : child ? "Progressing" : "Unknown",
      basis: child ? "built-in" : "unknown",
      check: check.label,
    };
  },
  workloads: (unit, live, estate) =>
    argoWorkloads(instanceFor(estate.argocd, unit.definition), live.cluster(clusterOf(unit.ref))),
  awaitsAfterRefusal,
  orderAdvice: argoOrderAdvice,
  resumeAdvice: argoResumeAdvice,
  stopCommand: argoStopCommand,
  removals: argoRemovals,
};
