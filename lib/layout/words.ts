import type { Evidence } from "@/lib/model/health";
import type { ClusterSummary } from "@/lib/model/report";

export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export const unitCount = (count: number) => `${figure(count)} ${count === 1 ? "unit" : "units"}`;

export const resourceCount = (count: number) => `${figure(count)} ${count === 1 ? "resource" : "resources"}`;

export function shortKind(kind: string): string {
  return kind === "CustomResourceDefinition" ? "CRD" : kind;
}

/** Cuts commits, digests and generated names to the seven digits that people read. */
export function shortHashes(text: string): string {
  return text.replace(/\b([0-9a-f]{7})[0-9a-f]{33,}\b/g, "$1");
}

/** The last step of a chain that is not ready, and its name in a few words. */
export function deepestFault(evidence: readonly Evidence<string>[]) {
  const step = evidence.findLast(({ state }) => state !== "ready");
  return step && { step, name: `${shortKind(step.ref.kind)} ${shortHashes(step.ref.name)}` };
}

/** For a strip of waves: "−1" of "Wave -1", "Pre" of "PreSync 0", "CRDs" of "CRDs and Namespaces". */
export function shortWaveName(label: string): string {
  const numbered = /^(?:Wave|Depth|Step) ([-−]?\d+)(?: to (?:\w+ )?(\S+))?/.exec(label);
  if (numbered) return [numbered[1], numbered[2]].filter(Boolean).join("…").replaceAll("-", "−");
  return label.replace(/[ :-].*/, "").replace(/Sync/, "") || label;
}

/** A context can be a whole ARN, and a snapshot a whole path. */
export function clusterName({ id, origin }: Pick<ClusterSummary, "id" | "origin">): string {
  return origin?.split("/").findLast(Boolean) ?? id;
}

/** "Cluster prod", or "3 clusters". */
export function nameClusters(clusters: readonly ClusterSummary[]): string {
  const [only, ...others] = clusters;
  return only && others.length === 0 ? `Cluster ${clusterName(only)}` : `${clusters.length} clusters`;
}
