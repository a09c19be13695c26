import type { ClusterState, LiveObject } from "@/lib/model/cluster";
import type { Estate } from "@/lib/model/estate";
import { bucketsOf, objectsIn } from "@/lib/model/kind-table";
import { conditionOf, itemsAt, textAt } from "@/lib/model/kube";
import { UNIT_KINDS } from "@/server/sources/cluster/wanted";

type Input = Omit<Estate, "seen">;

const sizeOf = (unit: LiveObject) =>
  1 + itemsAt(unit, "status", "resources").length + itemsAt(unit, "status", "inventory", "entries").length;

function looksWell(unit: LiveObject): boolean {
  const at = (...path: string[]) => textAt(unit, "status", ...path);
  const isIdle = (at("operationState", "phase") ?? "Succeeded") === "Succeeded";
  const isSynced = at("health", "status") === "Healthy" && at("sync", "status") === "Synced" && isIdle;
  return isSynced || conditionOf(unit, "Ready")?.status === "True";
}

function withUnits(cluster: ClusterState, kept: ReadonlySet<LiveObject>): ClusterState {
  const kinds = new Map(cluster.kinds);
  for (const kind of UNIT_KINDS) {
    const table = kinds.get(kind);
    if (!table) continue;
    const namespaces = bucketsOf(objectsIn(table).filter((unit) => kept.has(unit)));
    // With no namespace listed in full, a unit that was left out is unknown, and not absent.
    kinds.set(kind, { coverage: { ...table.coverage, namespaces: [] }, namespaces });
  }
  return { ...cluster, kinds, structure: {} };
}

/** For a partial view of a large estate: about this many resources, from the units that look unwell first. */
export function sampleOf(input: Input, mostResources: number): Input {
  const clusters = [...input.clusters.values()];
  const units = clusters.flatMap(({ kinds }) => UNIT_KINDS.flatMap((kind) => objectsIn(kinds.get(kind))));
  const kept = new Set<LiveObject>();
  let room = mostResources;
  for (const unit of [...units.filter((unit) => !looksWell(unit)), ...units.filter(looksWell)]) {
    if (room <= 0) break;
    room -= sizeOf(unit);
    kept.add(unit);
  }
  if (kept.size === units.length) return input;
  const sampled = new Map(clusters.map((cluster) => [cluster.id, withUnits(cluster, kept)]));
  return { ...input, rendering: undefined, clusters: sampled };
}
