import type { ArgoVersion } from "@/lib/controllers/argocd/settings/model";
import type { Health } from "@/lib/model/health";
import type { KubeObject } from "@/lib/model/kube";

export interface Verdict {
  health: Health;
  message?: string;
}

/** Wavegate's own account of what one of Argo CD's built-in checks answers. */
export type BuiltInRule = (object: KubeObject, version: ArgoVersion) => Verdict;

const verdictOf =
  (health: Health) =>
  (message?: string): Verdict => ({ health, message });

export const healthy = verdictOf("Healthy");
export const progressing = verdictOf("Progressing");
export const degraded = verdictOf("Degraded");
export const suspended = verdictOf("Suspended");
export const unknown = verdictOf("Unknown");
