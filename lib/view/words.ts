import type { Story } from "@/lib/model/finding";
import type { Evidence, Proof } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { kindKey, type Ref } from "@/lib/model/ref";
import type { ClusterSummary, WaveSummary } from "@/lib/model/report";
import type { ControllerName } from "@/lib/model/unit";

export const CONTROLLER_NAMES: Record<ControllerName, string> = { argocd: "Argo CD", flux: "Flux" };

/** What passing a check proves. */
export const PROOF_WORDS: Record<Proof, string> = {
  nothing: "only that it exists",
  applied: "that its sync finished",
  health: "that it calls itself healthy",
  readiness: "that it is ready",
  unknown: "nothing that Wavegate can tell",
};

export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export const unitCount = (count: number) => `${figure(count)} ${count === 1 ? "unit" : "units"}`;

export const resourceCount = (count: number) => `${figure(count)} ${count === 1 ? "resource" : "resources"}`;

export function heldUpText({ units, resources }: Story["heldUp"]): string | undefined {
  if (units.length === 0) return undefined;
  const what = resources >= units.length ? `${resourceCount(resources)} in ` : "";
  return what + unitCount(units.length);
}

/** From a unit's id, since the unit itself may be gone. On another cluster it is "name@cluster". */
export function unitName(id: string): string {
  return id.split("/").slice(2).join("/");
}

/** A CRD goes by its group. */
export function operatorName(operator: Ref): string {
  return kindKey(operator) === KIND.crd ? `CRDs of ${operator.name.replace(/^[^.]*\./, "")}` : operator.name;
}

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

/** A true minus sign, which does not read as a dash. */
export function waveTitle(wave: Pick<WaveSummary, "label">): string {
  return wave.label.replace(/ -(?=\d)/, " −");
}

/** A wave's name in a strip: "−1" of "Wave -1", "Pre" of "PreSync 0", "CRDs" of "CRDs and Namespaces". */
export function shortWaveName(label: string): string {
  // History that an older release recorded says "Depth".
  const numbered = /^(?:Wave|Step|Depth) ([-−]?\d+)(?: to (?:\w+ )?(\S+))?/.exec(label);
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
