import type { ClusterState, KindTable } from "@/lib/model/cluster";
import { once } from "@/lib/base/collections";
import { bucketsOf } from "@/lib/model/kind-table";
import { valueAt } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { createDefinitionReader, keepWholeSpec } from "../cluster/definitions";
import { SNAPSHOT_VERSION, storedName, storedSnapshot, type StoredCluster } from "./format";
import type { Recorded } from "./recorded";

function tableOf({ kind, coverage, objects, trimmedSpecs }: StoredCluster["kinds"][number]): KindTable {
  const trimmed = new Set(trimmedSpecs);
  for (const object of objects) if (!trimmed.has(storedName(object))) keepWholeSpec(kind, object, object);
  return { coverage, namespaces: bucketsOf(objects) };
}

function stateOf(
  { id, context, kubernetesVersion, error, served, kinds }: StoredCluster,
  at: number,
  file: string,
): ClusterState {
  return {
    id,
    origin: file,
    context: context === HOME_CLUSTER ? undefined : context,
    connection: { state: "recorded", since: at, ...(error && { error }) },
    kubernetesVersion,
    served: served && new Map(Object.entries(served)),
    kinds: new Map(kinds.map((stored) => [stored.kind, tableOf(stored)])),
    structure: {},
  };
}

export function openSnapshot(content: unknown, file: string): Recorded {
  const version = valueAt(content, "version");
  if (typeof version === "number" && version > SNAPSHOT_VERSION)
    throw new Error(
      `${file} is a snapshot of version ${version}; this Wavegate reads up to ${SNAPSHOT_VERSION}. Upgrade it.`,
    );
  if (version !== SNAPSHOT_VERSION) throw new Error(`${file} is a damaged snapshot: it has no valid version.`);
  const { data, error } = storedSnapshot.safeParse(content);
  if (!data) {
    const [issue] = error.issues;
    throw new Error(`${file} is a damaged snapshot: ${issue?.path.join(".")}: ${issue?.message}.`);
  }
  const at = Date.parse(data.takenAt);
  const clusters = new Map(data.clusters.map((cluster) => [cluster.id, stateOf(cluster, at, file)]));
  return { at, clusters: () => clusters, definitions: once(() => createDefinitionReader()(clusters)) };
}
