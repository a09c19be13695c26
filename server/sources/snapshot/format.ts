/** The stored form of a snapshot. Every later release must open version 1. */
import { z } from "zod";
import type { LiveObject } from "@/lib/model/cluster";
import { isFields, textAt } from "@/lib/model/kube";

export const SNAPSHOT_FORMAT = "wavegate-snapshot";
export const SNAPSHOT_VERSION = 1;

export function isNamedObject(value: unknown): value is LiveObject {
  return Boolean(textAt(value, "apiVersion") && textAt(value, "kind") && textAt(value, "metadata", "name"));
}

/** The verdicts of scripts are Wavegate's own addition, which the analysis relies on. */
function hasSoundVerdicts({ verdicts }: LiveObject): boolean {
  return verdicts === undefined || (isFields(verdicts) && Object.values(verdicts).every(isFields));
}

const storedObject = z
  .custom<LiveObject>(isNamedObject, "not an object with an apiVersion, a kind and a name")
  .refine(hasSoundVerdicts, "its verdicts are not a map of maps");

export function storedName({ metadata }: LiveObject): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

const storedKind = z.object({
  kind: z.string(),
  coverage: z.object({
    state: z.enum(["listed", "stale", "loading", "forbidden", "failed", "not-served"]),
    namespaces: z.array(z.string()).optional(),
    since: z.number().optional(),
    error: z.string().optional(),
  }),
  /** `<namespace>/<name>` of the units that cannot be rendered from what is left of their specs. */
  trimmedSpecs: z.array(z.string()).optional(),
  objects: z.array(storedObject),
});

const storedCluster = z.object({
  id: z.string(),
  context: z.string().optional(),
  kubernetesVersion: z.string().optional(),
  /** Why it could not be reached at that moment. */
  error: z.string().optional(),
  served: z
    .record(z.string(), z.object({ versions: z.array(z.string()), plural: z.string(), namespaced: z.boolean() }))
    .optional(),
  kinds: z.array(storedKind),
});

export const storedSnapshot = z.object({
  takenAt: z.iso.datetime({ offset: true }),
  clusters: z.array(storedCluster).min(1),
});

export type StoredCluster = z.infer<typeof storedCluster>;
