import type { ControllerName } from "@/lib/model/unit";

/** A generated estate, and what is done to it once it has converged. */
export interface Merge {
  /** Its namespace, and a part of every name that it shares with other estates. */
  id: string;
  controller: ControllerName;
  before: Revision;
  /** Absent: the root is deleted. */
  after?: Revision;
}

export interface Revision {
  /** The root comes first. */
  units: MergeUnit[];
  parts: MergePart[];
}

export interface MergeUnit {
  name: string;
  /** A renamed unit keeps its folder. */
  folder: string;
  /** The folder that defines it. Absent: it is applied by hand. */
  parent?: string;
  prunes?: boolean;

  /* Argo CD reads these. */
  wave?: number;
  cascades?: boolean;
  allowsEmpty?: boolean;
  prunesLast?: boolean;
  healsItself?: boolean;
  /** An ApplicationSet generates it, and with `preserving` leaves its resources when it goes. */
  set?: "cascading" | "preserving";

  /* Flux reads these. */
  dependsOn?: string[];
  deletionPolicy?: "Delete" | "Orphan" | "WaitForTermination";
  /** A HelmRelease, and the folder of its chart that holds the CRD. */
  release?: "crds" | "templates";
  releaseName?: string;
}

export type Protection = "Prune=false" | "Delete=false" | "keep" | "prune-disabled";

/** One object, or a few that always go together. */
export interface MergePart {
  role: "namespace" | "project" | "crd" | "permissions" | "operator" | "widget" | "claim" | "config" | "workload";
  name: string;
  folder: string;
  /** It lies in the Namespace that Git holds, and not in the one that was made by hand. */
  inTeam?: boolean;
  wave?: number;
  protection?: Protection;
  /** A ConfigMap's data, or a workload's selector, is another. */
  edited?: boolean;
  /** The controller is told to replace it. */
  forced?: boolean;
}

export const ROOT = "root";

export const PROTECTIONS: Record<ControllerName, [Protection, ...Protection[]]> = {
  argocd: ["Prune=false", "Delete=false", "keep"],
  flux: ["prune-disabled", "keep"],
};
