import type { ControllerName } from "@/lib/model/unit";

/** A generated estate: all that its repository and its stand-ins are made from. */
export interface Plan {
  /** Its namespace, and a part of every name that it shares with other estates. */
  id: string;
  controller: ControllerName;
  /** Argo CD's check for Applications: the health alone, as its manual suggests, or the sync too. */
  applicationCheck?: "health" | "strict";
  apis: Api[];
  units: PlannedUnit[];
  parts: Part[];
}

/** A custom kind, and how it comes to be served. */
export interface Api {
  name: "widget" | "gadget";
  /**
   * - `crd-only`: a CRD in Git, and no operator.
   * - `manifests`: a CRD and a Deployment in Git.
   * - `run-time`: a Deployment that makes the CRD as it starts.
   * - `olm`: a Subscription, whose operator does the same.
   * - `resource`: a Widget that installs such an operator.
   */
  install: "crd-only" | "manifests" | "run-time" | "olm" | "resource";
  /** A Lua script, or `healthCheckExprs`, waits for its Ready condition. */
  checked?: boolean;
}

export interface PlannedUnit {
  name: string;
  /** Absent: it is applied by hand. */
  parent?: string;
  wave?: number;
  /** Negative is endless. */
  retries?: number;
  skipsDryRun?: boolean;
  dependsOn?: string[];
  waits?: "all" | "listed";
  /** A HelmRelease, and the folder of its chart that holds the CRDs. */
  release?: "crds" | "templates";
}

export type Role =
  | "crd"
  | "operator"
  | "webhook"
  | "wait-job"
  | "resource"
  | "namespace"
  | "tenant"
  | "config"
  | "workload"
  | "migration";

/** One object, or a few that always go together. */
export interface Part {
  role: Role;
  api?: Api["name"];
  unit: string;
  wave?: number;
  hook?: "PreSync" | "Sync" | "PostSync";
  skipsDryRun?: boolean;
}

/** The plan that an object belongs to, from its namespace or its name. */
export function planIdIn(text: string): string | undefined {
  return /\b[af]\d+\b/.exec(text)?.[0];
}

/** How traces name an object. No two objects of one estate share a kind and a name. */
export function keyOf(kind: string, name: string): string {
  return `${kind.toLowerCase()}/${name}`;
}
