import type { Controller } from "@/lib/model/controller";
import { textAt } from "@/lib/model/kube";
import { clusterOf } from "@/lib/model/ref";
import { argoOrderAdvice, argoResumeAdvice } from "./advice";
import { argoBelieved } from "./health/believed";
import { argoWorkloads } from "./health/workloads";
import { instanceFor } from "./settings/instance-for";
import { argoSyncState } from "./sync-state";
import { argoUnits } from "./units";

export const argocd: Controller = {
  name: "argocd",
  title: "Argo CD",
  units: argoUnits,
  syncState: argoSyncState,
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
  orderAdvice: argoOrderAdvice,
  resumeAdvice: argoResumeAdvice,
};
