import type { Finding } from "@/lib/model/finding";
import type { NodeReport } from "@/lib/model/report";
import { traitsOf } from "@/lib/model/rule-traits";
import { ACTUAL_MARKS, markOf, SEVERITY_MARKS, toneRank, type Mark } from "@/lib/view/marks";

type Node = NodeReport<string>;

export type FindingIndex = ReadonlyMap<string, Finding<string>>;

const REFUSED = markOf("bad", "refused", "cross");
const FAILED = markOf("bad", "failed", "cross");

export function indexFindings(findings: readonly Finding<string>[]): FindingIndex {
  return new Map(findings.map((finding) => [finding.id, finding]));
}

const checkWord = ({ origin, label }: Node["check"]) => (origin === "none" ? label : `check: ${label}`);

function plannedMark(node: Node, findings: FindingIndex): Mark {
  if (!node.mark) return markOf("idle", node.inferred ?? checkWord(node.check), "dash");
  const { as, severity } = node.mark;
  const finding = node.findings.map((id) => findings.get(id)).find((each) => each?.severity === severity);
  const words = finding && traitsOf(finding).cardWords;
  return { ...SEVERITY_MARKS[severity], word: words?.[as === "cause" ? "cause" : "subject"] ?? severity };
}

/** The one state that a card or a table row shows for a node. */
export function nodeMark(node: Node, findings: FindingIndex): Mark {
  const { actual, result, mark } = node;
  if (!actual) return plannedMark(node, findings);
  const plain = ACTUAL_MARKS[actual.state];
  if (actual.state !== "ready" && result?.outcome === "refused") return REFUSED;
  if (actual.state !== "ready" && result?.outcome === "failed") return FAILED;
  if (!mark) return plain;
  const blamed = SEVERITY_MARKS[mark.severity];
  if (mark.as === "ran-ahead") return { ...blamed, word: "ran ahead" };
  if (actual.state === "ready") return plain;
  return { ...blamed, word: actual.state === "progressing" ? "not ready" : plain.word };
}

/** The controller passes it, and it is not ready. */
export function isFalselyPassed({ believed, actual, result }: Node): boolean {
  const passes = believed?.health === "Healthy" || believed?.health === "NoCheck";
  return passes && result?.outcome !== "refused" && (actual?.state === "failed" || actual?.state === "progressing");
}

/** Lower comes first where not everything fits. */
export function urgencyOf(node: Node, mark: Mark): number {
  return toneRank(mark.tone) * 2 + (node.mark?.as === "cause" ? 0 : 1);
}
