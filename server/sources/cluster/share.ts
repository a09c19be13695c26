import { destinationOf } from "@/lib/controllers/controllers";
import type { KnownCluster } from "@/lib/model/config";
import { destinationCluster } from "@/lib/model/destination";
import { textAt, type KubeObject } from "@/lib/model/kube";

/** The part of a fleet that one process reads. */
export interface Share {
  /** Read only the Applications of these projects. */
  projects?: readonly string[];
  /** Read only the Applications that deploy to these clusters, by name or server URL. */
  destinations?: readonly string[];
}

/** Says whether an Application is in the share. Absent when all are. */
export function applicationFilter({ projects = [], destinations = [] }: Share, known: readonly KnownCluster[]) {
  if (projects.length === 0 && destinations.length === 0) return undefined;
  const ids = destinations.map((name) => destinationCluster(name.includes("://") ? { server: name } : { name }, known));
  return (application: KubeObject): boolean =>
    (projects.length === 0 || projects.includes(textAt(application, "spec", "project") ?? "")) &&
    (ids.length === 0 || ids.includes(destinationOf(application, known).cluster));
}
