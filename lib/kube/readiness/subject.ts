import type { LiveObject } from "@/lib/model/cluster";
import type { Actual } from "@/lib/model/health";
import { timeAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { makeRef, parseKindKey, refOf, type KindKey, type Ref } from "@/lib/model/ref";

/** A live object that is being judged, and the cluster around it. */
export interface Subject {
  object: LiveObject;
  ref: Ref;
  cluster: ClusterReader;
}

/** Tells from its status whether an object of one kind can do its job. */
export type Assessor = (subject: Subject) => Actual;

export function subjectOf(object: LiveObject, cluster: ClusterReader): Subject {
  return { object, ref: refOf(object, cluster.id), cluster };
}

export function refIn(cluster: ClusterReader, key: KindKey, namespace: string | undefined, name: string): Ref {
  const { group, kind } = parseKindKey(key);
  return makeRef(group, kind, namespace, name, cluster.id);
}

export function createdAt({ object }: Subject): number | undefined {
  return timeAt(object, "metadata", "creationTimestamp");
}

const MINUTE = 60_000;

/** How long a spell of trouble is still normal. */
export const PATIENCE = {
  /** A retry or two: an image pull, a Secret that is about to be written, a CA that is about to be injected. */
  retry: MINUTE,
  /** A new node joins, or a catalog's Pod loads its index. */
  startUp: 3 * MINUTE,
  /** OLM's own limit for an install. */
  install: 5 * MINUTE,
  /** OLM's own limit for unpacking a bundle. */
  unpack: 10 * MINUTE,
} as const;

/** Whether a spell has outlasted what is normal. With no time of its own, it is as old as the object. */
export function outlasts(subject: Subject, since: number | undefined, patience: number): boolean {
  const start = since ?? createdAt(subject);
  return start !== undefined && subject.cluster.hasLasted(start, patience);
}

export function failedAfter(subject: Subject, since: number | undefined, patience: number): "failed" | "progressing" {
  return outlasts(subject, since, patience) ? "failed" : "progressing";
}
