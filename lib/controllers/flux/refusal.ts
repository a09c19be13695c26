import type { ClusterReader } from "@/lib/model/live";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, textAt, timeAt, type Condition, type KubeObject } from "@/lib/model/kube";
import type { Ref } from "@/lib/model/ref";

/** An object that the API server turned down, as far as Flux's message names it. */
export interface Refusal {
  kind: string;
  namespace?: string;
  name: string;
  apiVersion?: string;
  message: string;
  atDryRun: boolean;
}

const SERVER_SIDE_APPLY =
  /(?:^|: )([A-Z]\w*)\/(?:([^/\s]+)\/)?([^/\s]+) (dry-run failed|apply failed|not found|namespace not specified)/;
const UNSERVED = /no matches for kind "(\w+)" in version "([^"]+)"/;
const HELM_UNSERVED = new RegExp(
  `resource mapping not found for name: "([^"]+)" namespace: "([^"]*)" from "[^"]*": ${UNSERVED.source}`,
  "g",
);
const HELM_APPLY = /(?:apply failed for object|failed to create resource:?) ([^/\s]*)\/(\S+) (\S+), Kind=(\w+)/g;

/** kustomize-controller names one object, whichever failed first. Helm names all that did. */
export function refusalsIn(text: string): Refusal[] {
  const [line = ""] = text.split("\n", 1);
  const [, kind, namespace, name, failure] = SERVER_SIDE_APPLY.exec(line) ?? [];
  if (kind && name) {
    const apiVersion = UNSERVED.exec(line)?.[2];
    return [{ kind, namespace, name, apiVersion, message: line, atDryRun: failure !== "apply failed" }];
  }
  const unserved = [...text.matchAll(HELM_UNSERVED)].map(([message, name = "", namespace, kind = "", apiVersion]) => {
    return { kind, namespace: namespace || undefined, name, apiVersion, message, atDryRun: true };
  });
  const rejected = [...text.matchAll(HELM_APPLY)].map(([, namespace, name = "", version = "", kind = ""]) => {
    const apiVersion = version.replace(/^\//, "");
    return { kind, namespace: namespace || undefined, name, apiVersion, message: line, atDryRun: false };
  });
  return [...unserved, ...rejected];
}

export function refuses({ kind, namespace, name }: Refusal, ref: Ref): boolean {
  return kind === ref.kind && name === ref.name && (!namespace || !ref.namespace || namespace === ref.namespace);
}

/**
 * The condition that tells of a unit's failure. While a HelmRelease tries again, and after a rollback or an
 * uninstall, Ready tells of that, and only Released of the failure.
 */
export function failureOf(unit: KubeObject): Condition | undefined {
  const [ready, released] = ["Ready", "Released"].map((type) => conditionOf(unit, type));
  if (ready?.status === "True") return undefined;
  const isCurrent = (released?.observedGeneration ?? unit.metadata.generation) === unit.metadata.generation;
  return [isCurrent ? released : undefined, ready].find((condition) => condition?.status === "False");
}

/** A key that changes whenever a Flux unit's failure names other refused objects. */
export function refusedId(object: KubeObject): string | undefined {
  if (!object.apiVersion.includes("fluxcd.")) return undefined;
  const refusals = refusalsIn(failureOf(object)?.message ?? "");
  return refusals.map(({ kind, namespace = "", name }) => `${kind}/${namespace}/${name}`).join() || undefined;
}

/** A Kustomization's latest error. A retry wipes it from the Ready condition while it runs, but its Event stays. */
export function lastError(unit: KubeObject, cluster: ClusterReader): string | undefined {
  const { name, namespace } = unit.metadata;
  const warnings = cluster.list(KIND.event, namespace).filter((event) => {
    const about = (field: string) => textAt(event, "involvedObject", field);
    return event.type === "Warning" && about("kind") === unit.kind && about("name") === name;
  });
  const seenAt = (event: KubeObject) => timeAt(event, "lastTimestamp") ?? 0;
  return textAt(warnings.sort((a, b) => seenAt(b) - seenAt(a))[0], "message");
}
