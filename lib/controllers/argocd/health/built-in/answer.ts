import type { ArgoVersion } from "@/lib/controllers/argocd/settings/model";
import type { Health } from "@/lib/model/health";
import type { KubeObject } from "@/lib/model/kube";

export interface BuiltInAnswer {
  health: Health;
  message?: string;
}

/** Wavegate's own account of what one of Argo CD's built-in checks answers. */
export type BuiltInRule = (object: KubeObject, version: ArgoVersion) => BuiltInAnswer;

const answerOf =
  (health: Health) =>
  (message?: string): BuiltInAnswer => ({ health, message });

export const healthy = answerOf("Healthy");
export const progressing = answerOf("Progressing");
export const degraded = answerOf("Degraded");
export const suspended = answerOf("Suspended");
export const unknown = answerOf("Unknown");
