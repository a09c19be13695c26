/** The references in a Flux object's spec. `owner` is that object's own Ref. */
import type { KnownCluster } from "@/lib/model/config";
import { fieldsAt, flagAt, groupOf, itemsAt, textAt, type Fields, type KubeObject } from "@/lib/model/kube";
import { clusterOf, makeRef, type Ref } from "@/lib/model/ref";
import { SOURCE_GROUP } from "./kinds";

export function sourceRefFrom(entry: Fields | undefined, owner: Ref): Ref | undefined {
  const name = textAt(entry, "name");
  const kind = textAt(entry, "kind");
  if (!name || !kind) return undefined;
  return makeRef(SOURCE_GROUP, kind, textAt(entry, "namespace") || owner.namespace, name, owner.cluster);
}

/** The HelmChart that helm-controller makes for a release, beside its source. */
export const chartRefOf = (release: Ref, source: Ref): Ref =>
  makeRef(SOURCE_GROUP, "HelmChart", source.namespace, `${release.namespace}-${release.name}`, release.cluster);

/** The source of a Kustomization, a HelmRelease or a HelmChart. */
export function sourceRefOf({ spec }: KubeObject, owner: Ref): Ref | undefined {
  const entry = fieldsAt(spec, "sourceRef") ?? fieldsAt(spec, "chartRef");
  return sourceRefFrom(entry ?? fieldsAt(spec, "chart", "spec", "sourceRef"), owner);
}

export interface DataInput {
  ref: Ref;
  optional: boolean;
  entry: Fields;
}

/** The ConfigMaps and Secrets of `postBuild.substituteFrom` or `valuesFrom`, in order. */
export function dataInputsOf({ spec }: KubeObject, owner: Ref): DataInput[] {
  return [...itemsAt(spec, "postBuild", "substituteFrom"), ...itemsAt(spec, "valuesFrom")].map((entry) => ({
    ref: makeRef("", textAt(entry, "kind") ?? "ConfigMap", owner.namespace, textAt(entry, "name") ?? "", owner.cluster),
    optional: flagAt(entry, "optional") === true,
    entry,
  }));
}

export function kubeConfigRefOf({ spec }: KubeObject, owner: Ref): Ref | undefined {
  const secret = textAt(spec, "kubeConfig", "secretRef", "name");
  const name = secret ?? textAt(spec, "kubeConfig", "configMapRef", "name");
  return name ? makeRef("", secret ? "Secret" : "ConfigMap", owner.namespace, name, owner.cluster) : undefined;
}

/** A `kubeConfig` is never opened, so its cluster goes by its name, less the suffix that Cluster API adds. */
export function destinationOf(definition: KubeObject, owner: Ref, known: readonly KnownCluster[]): string {
  const name = kubeConfigRefOf(definition, owner)?.name;
  if (!name) return clusterOf(owner);
  return known.some((cluster) => cluster.name === name) ? name : name.replace(/-kubeconfig$/, "");
}

export interface DependsOnEntry {
  ref: Ref;
  readyExpr?: string;
  /** False for an entry of a ResourceSet that only has to exist. */
  waits: boolean;
}

/** A Kustomization or HelmRelease can name only its own kind. A ResourceSet names any, and defaults no namespace. */
export function dependsOnOf({ spec }: KubeObject, owner: Ref): DependsOnEntry[] {
  return itemsAt(spec, "dependsOn").map((entry) => {
    const name = textAt(entry, "name") ?? "";
    const namespace = textAt(entry, "namespace");
    const readyExpr = textAt(entry, "readyExpr") || undefined;
    if (owner.kind !== "ResourceSet")
      return { ref: { ...owner, namespace: namespace || owner.namespace, name }, readyExpr, waits: true };
    const group = groupOf(textAt(entry, "apiVersion") ?? "");
    const ref = makeRef(group, textAt(entry, "kind") ?? "", namespace, name, owner.cluster);
    return { ref, readyExpr, waits: flagAt(entry, "ready") === true };
  });
}

/** The objects in `healthChecks`. Flux fills in no namespace there. */
export function healthChecksOf({ spec }: KubeObject, destination: string): Ref[] {
  return itemsAt(spec, "healthChecks").map((entry) => {
    const group = groupOf(textAt(entry, "apiVersion") || "apps/v1");
    const kind = textAt(entry, "kind") ?? "";
    return makeRef(group, kind, textAt(entry, "namespace"), textAt(entry, "name") ?? "", destination);
  });
}

/** The entries of `dependsOn` and `healthChecks` leave out the namespace of a kind whose scope we may not know. */
export function namesObject(entry: Ref, object: Ref): boolean {
  const sameName = entry.name === object.name && entry.kind === object.kind && entry.group === object.group;
  return sameName && (!entry.namespace || !object.namespace || entry.namespace === object.namespace);
}
