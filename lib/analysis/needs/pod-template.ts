import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { fieldsAt, itemsAt, textAt, type Fields } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";

const TEMPLATED_KINDS = new Set([
  ...SERVER_KINDS,
  KIND.job,
  KIND.replicaSet,
  "argoproj.io/Rollout",
  "apps.openshift.io/DeploymentConfig",
]);

/** The metadata and spec of the Pods that must start for a resource to be ready. */
export function podTemplateOf({ kind, object }: Resource): Fields | undefined {
  if (kind === KIND.pod) return object;
  return TEMPLATED_KINDS.has(kind) ? fieldsAt(object, "spec", "template") : undefined;
}

export function podLabelsOf(resource: Resource): Record<string, string> {
  return (fieldsAt(podTemplateOf(resource), "metadata", "labels") ?? {}) as Record<string, string>;
}

export function containersOf(template: Fields | undefined): Fields[] {
  return [...itemsAt(template, "spec", "initContainers"), ...itemsAt(template, "spec", "containers")];
}

export function serviceAccountOf(template: Fields | undefined): string {
  return textAt(template, "spec", "serviceAccountName") || textAt(template, "spec", "serviceAccount") || "default";
}

/** The objects in its own namespace that a Pod cannot start without. */
export function requiredBy(template: Fields): [KindKey, string][] {
  const required: [KindKey, string][] = [];
  const add = (kind: KindKey, holder: Fields, field: string, nameField = "name") => {
    const reference = fieldsAt(holder, field);
    const name = textAt(reference, nameField);
    if (name && reference?.optional !== true && !required.some((known) => known[0] === kind && known[1] === name))
      required.push([kind, name]);
  };
  const account = serviceAccountOf(template);
  if (account !== "default") required.push([KIND.serviceAccount, account]);
  for (const volume of itemsAt(template, "spec", "volumes")) {
    add(KIND.secret, volume, "secret", "secretName");
    add(KIND.configMap, volume, "configMap");
    add(KIND.claim, volume, "persistentVolumeClaim", "claimName");
    for (const source of itemsAt(volume, "projected", "sources")) {
      add(KIND.secret, source, "secret");
      add(KIND.configMap, source, "configMap");
    }
  }
  for (const container of containersOf(template)) {
    for (const source of itemsAt(container, "envFrom")) {
      add(KIND.secret, source, "secretRef");
      add(KIND.configMap, source, "configMapRef");
    }
    for (const variable of itemsAt(container, "env")) {
      const source = fieldsAt(variable, "valueFrom");
      if (!source) continue;
      add(KIND.secret, source, "secretKeyRef");
      add(KIND.configMap, source, "configMapKeyRef");
    }
  }
  return required;
}
